/**
 * Receives a form whole, into private temporary files, before the engine sees any of it. So a form
 * that is cut short changes nothing, and a browser, which reads no answer until it has sent
 * everything, sees the progress and the errors.
 */
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import type { Seekable } from "../../adapters/importers/file-access.ts";
import { nodeFiles } from "../../adapters/importers/node-files.ts";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Incoming } from "./exchange.ts";
import { malformed, Refusal } from "./failures.ts";
import type { ServerLimits } from "./limits.ts";
import { bodyOf, type Fields, requireType, tooLarge } from "./requests.ts";
import { SpooledFile } from "./spooled-file.ts";

/** Each holds a file descriptor until the call ends. */
const MAX_FILES = 200;

export interface Upload {
  readonly fields: Fields;
  readonly files: readonly File[];
  discard(this: void): Promise<void>;
}

/** `accept` parses the form's JSON as soon as it comes, and ends the upload by throwing. */
export async function receive(
  request: Incoming,
  limits: ServerLimits,
  accept: (json: string) => Fields,
): Promise<Upload> {
  const contentType = requireType(request, "multipart/form-data");
  const failure = new AbortController();
  const fail = (cause: unknown) => failure.abort(cause);
  const parts: { name: string; bytes: Readable; spooled: Promise<Seekable> }[] = [];
  let fields: Fields | undefined;

  async function discard() {
    for (const { bytes } of parts) bytes.destroy();
    await Promise.allSettled(parts.map(async ({ spooled }) => (await spooled).close()));
  }

  try {
    const form = new Busboy({
      headers: { "content-type": contentType },
      limits: { fieldSize: limits.jsonBytes, files: MAX_FILES },
    });
    form.on("field", (part, json, _isNameCut, isCut) => {
      try {
        if (part !== "request" || fields) throw unexpectedPart();
        if (isCut) throw tooLarge('The part "request"', limits.jsonBytes);
        fields = accept(json);
      } catch (cause) {
        fail(cause);
      }
    });
    form.on("file", (part, bytes, name) => {
      bytes.on("error", fail);
      if (part !== "file" || !fields) fail(unexpectedPart());
      if (failure.signal.aborted) return;
      const spooled = nodeFiles.spool(bytes);
      spooled.catch(fail);
      parts.push({ name: name || "upload", bytes, spooled });
    });
    form.on("filesLimit", () =>
      fail(new Refusal("too_large", `Send at most ${MAX_FILES} files at once, or zip them.`)),
    );

    await pipeline(bodyOf(request, limits.uploadBytes), form, { signal: failure.signal });
    const files = await Promise.all(
      parts.map(async ({ name, spooled }) => new SpooledFile(name, await spooled)),
    );
    failure.signal.throwIfAborted();
    if (!fields || files.length === 0) throw unexpectedPart();
    return { fields, files, discard };
  } catch (error) {
    fail(error);
    await discard();
    throw explained(failure.signal.reason);
  }
}

const unexpectedPart = (): Refusal =>
  malformed('The form must hold JSON named "request", followed by files named "file".');

function explained(cause: unknown): Error {
  if (cause instanceof Refusal) return cause;
  if (!(cause instanceof AnnalsError)) return malformed(`The form is broken: ${messageOf(cause)}.`);
  return new AnnalsError(
    "store_unavailable",
    `The upload cannot be held in a temporary file (${messageOf(cause.cause)}). Make room, or set TMPDIR.`,
    { cause },
  );
}
