/** AgentPM's `H` and `AGG`, over files. */
import { createHash } from "node:crypto";
import { type FieldPath, type FileRef, fileError } from "./errors.ts";

type Content = Uint8Array | string;

export const REINSTALL = "Install the package again, or rebuild it if it is yours.";

export const hashOfBytes = (content: Content): string =>
  `sha256:${createHash("sha256").update(content).digest("hex")}`;

/** Takes its entries one at a time, so that they need not all be held. */
export class Aggregate {
  readonly #hash = createHash("sha256");

  add(name: string, content: Content): this {
    this.#hash.update(name).update(Uint8Array.of(0)).update(content).update(Uint8Array.of(0xff));
    return this;
  }

  finish(): string {
    return `sha256:${this.#hash.digest("hex")}`;
  }
}

export const aggregateOf = (entries: readonly (readonly [string, Content])[]): string =>
  entries.reduce((all, [name, content]) => all.add(name, content), new Aggregate()).finish();

/** What a build recorded in a field, if it recorded anything, must still be true of `subject`. */
export function checkRecorded<T>(
  file: FileRef,
  field: FieldPath,
  recorded: T | undefined,
  actual: T,
  subject: string,
): void {
  if (recorded === undefined || recorded === actual) return;
  const difference = `it says ${String(recorded)}, not ${String(actual)}`;
  throw fileError(
    file,
    field,
    `does not match ${subject} (${difference}), so the package is stale or was edited. ${REINSTALL}`,
  );
}
