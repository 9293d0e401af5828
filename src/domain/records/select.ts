/** Which of a space's active records a read returns, and in what order. */
import { AnnalsError } from "../errors.ts";
import type { Json, JsonObject, ReadRequest, WireRecord } from "../ports/memory-runtime.ts";
import { compareText } from "../text.ts";
import { isPlainObject } from "../values.ts";
import { type Blueprint, checkScope, recordTypeOf, spaceOf } from "./blueprint.ts";
import { violation } from "./change.ts";
import { canonical } from "./encodings.ts";

export function checkRead(blueprint: Blueprint, request: ReadRequest): void {
  const { space, mode, record_type, record_id, query = "", limit = 0 } = request;
  const { model, scope, retrieval } = spaceOf(blueprint, space);
  checkScope(request.scope, scope, `the space ${space}`);
  if (record_type !== undefined) recordTypeOf(blueprint, { space, record_type });
  if (!retrieval.modes.includes(mode) && request.annals_operation === undefined) {
    throw new AnnalsError(
      "contract_violation",
      `The space ${space} is not read by ${mode}. It is read by ${retrieval.modes.join(", ")}.`,
    );
  }
  if (mode === "key" && model !== "document" && record_id === undefined)
    throw violation("Give the id of the record to read.");
  if ((mode === "full_text" || mode === "semantic") && query.trim() === "")
    throw violation(`A ${mode} read needs a query.`);
  if (!Number.isInteger(limit) || limit < 0) throw violation("A limit must be a whole number.");
}

type Order = (a: WireRecord, b: WireRecord) => number;

const latestFirst: Order = (a, b) =>
  compareText(b.updated_at, a.updated_at) ||
  compareText(b.created_at, a.created_at) ||
  compareText(a.id, b.id);

const firstWrittenFirst: Order = (a, b) =>
  (a.ordinal ?? 0) - (b.ordinal ?? 0) ||
  compareText(a.created_at, b.created_at) ||
  compareText(a.id, b.id);

const leastRecentFirst: Order = (a, b) =>
  compareText(a.updated_at, b.updated_at) ||
  compareText(a.created_at, b.created_at) ||
  compareText(a.id, b.id);

/** Without the limit. A semantic read comes in the order that breaks its ties. */
export function select(
  records: readonly WireRecord[],
  { mode, filter = {}, query = "" }: ReadRequest,
): WireRecord[] {
  if (mode === "chronological") return records.toSorted(firstWrittenFirst);
  const words = query.toLowerCase();
  const matching = records.filter(({ content }) =>
    mode === "full_text" ? holdsText(content, words) : passes(content, filter),
  );
  return matching.toSorted(mode === "semantic" ? leastRecentFirst : latestFirst);
}

const passes = (content: Json, filter: JsonObject): boolean =>
  Object.entries(filter).every(([path, operand]) =>
    reaches(content, path.split("."), canonical(operand)),
  );

function reaches(value: Json, path: readonly string[], operand: string): boolean {
  const [step, ...rest] = path;
  if (step === undefined) {
    return [value, ...(Array.isArray(value) ? (value as Json[]) : [])].some(
      (held) => canonical(held) === operand,
    );
  }
  if (Array.isArray(value)) return value.some((element: Json) => reaches(element, path, operand));
  return (
    isPlainObject(value) &&
    Object.hasOwn(value, step) &&
    reaches(value[step] as Json, rest, operand)
  );
}

function holdsText(value: Json, words: string): boolean {
  if (typeof value === "string") return value.toLowerCase().includes(words);
  return (
    typeof value === "object" &&
    value !== null &&
    Object.values(value).some((member: Json) => holdsText(member, words))
  );
}
