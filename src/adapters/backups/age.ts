/** Backups are in the age format, so the `age` command opens them too. */
import { Decrypter, Encrypter } from "age-encryption";
import { AnnalsError, messageOf } from "../../domain/errors.ts";

export function encrypt(plain: ReadableStream<Uint8Array>, passphrase: string, workFactor: number) {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(passphrase);
  encrypter.setScryptWorkFactor(workFactor);
  return encrypter.encrypt(plain);
}

/** Each chunk is authenticated before it is given out, and a cut is found at the end. */
export async function* decrypt(
  file: ReadableStream<Uint8Array>,
  passphrase: string,
): AsyncGenerator<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addPassphrase(passphrase);
  try {
    yield* await decrypter.decrypt(file);
  } catch (cause) {
    throw cause instanceof AnnalsError ? cause : explain(cause);
  }
}

function explain(cause: unknown): AnnalsError {
  const words = messageOf(cause);
  if (words.includes("no identity matched")) {
    return new AnnalsError("wrong_passphrase", "The passphrase does not open this backup.", {
      cause,
    });
  }
  if (/invalid version|non-ASCII/.test(words)) {
    return new AnnalsError(
      "file_unrecognised",
      "The file is not a backup: it is not in the age format.",
      { cause },
    );
  }
  return new AnnalsError(
    "file_damaged",
    `The backup is cut short or has been altered (${words}).`,
    { cause },
  );
}
