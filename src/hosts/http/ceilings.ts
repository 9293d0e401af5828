/** The library trusts its caller with the cost of an option. A server cannot. */
import { isPlainObject } from "../../domain/values.ts";
import { Refusal } from "./failures.ts";
import type { ServerLimits } from "./limits.ts";
import type { Fields } from "./requests.ts";

/** Each is a number, a list or a scope's keys. */
const CEILINGS = [
  [["options", "limit"], "items"],
  [["options", "sources"], "items"],
  [["options", "entities"], "items"],
  [["input", "messages"], "items"],
  [["messageIds"], "items"],
  [["scope"], "keysLength"],
  [["match"], "keysLength"],
  [["options", "scope"], "keysLength"],
  [["options", "match"], "keysLength"],
  [["options", "workFactor"], "workFactor"],
] as const;

/** Far more than the version line and the one stanza that a passphrase allows. */
const AGE_HEADER_BYTES = 4096;

function sizeOf(value: unknown): number {
  if (typeof value === "number") return value;
  if (Array.isArray(value)) return value.length;
  if (!isPlainObject(value)) return 0;
  let length = 0;
  for (const [name, key] of Object.entries(value))
    length += name.length + (typeof key === "string" ? key.length : 0);
  return length;
}

function requireAtMost(field: string, size: number, limit: number): void {
  if (size <= limit) return;
  const message = `This server allows at most ${limit} for ${field}, and got ${size}.`;
  throw new Refusal("too_large", message, { details: { field, limit } });
}

export function requireAffordable(fields: Fields, limits: ServerLimits): void {
  for (const [path, limit] of CEILINGS) {
    let value: unknown = fields;
    for (const key of path) value = isPlainObject(value) ? value[key] : undefined;
    requireAtMost(path.join("."), sizeOf(value), limits[limit]);
  }
}

/** A backup names its own work factor, which is paid before the passphrase is known to be right. */
export async function requireAffordableBackup(file: File, limits: ServerLimits): Promise<void> {
  const header = await file.slice(0, AGE_HEADER_BYTES).text();
  const [, workFactor = 0] = /^-> scrypt \S+ (\d+)/m.exec(header) ?? [];
  requireAtMost("workFactor", Number(workFactor), limits.workFactor);
}
