/** How AgentPM spells JSON, hashes, times and durations. */
import { digestOf } from "../digest.ts";
import { AnnalsError } from "../errors.ts";
import type { ScopeKeys } from "../keys.ts";
import type { Json } from "../ports/memory-runtime.ts";
import { quoted } from "../text.ts";
import { LAST_INSTANT } from "../time.ts";

/** UTF-8 sorts as code points do, and UTF-16 differs from that only at the surrogates. */
function byUtf8(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

/** Built by hand, because an object puts its integer-like keys first. */
export function canonical(value: Json): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .toSorted(([a], [b]) => byUtf8(a, b))
    .map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`);
  return `{${members.join(",")}}`;
}

export const hashOf = (text: string): string => `sha256:${digestOf(text)}`;

export const contentHash = (content: Json): string => hashOf(canonical(content));

export function scopeColumns(scope: ScopeKeys): { scope_json: string; scope_hash: string } {
  const json = canonical(scope);
  return { scope_json: json, scope_hash: hashOf(json) };
}

/** SQLite compares these as text, so they end as the Harness's do. */
export const timestampOf = (ms: number): string =>
  new Date(Math.min(ms, LAST_INSTANT)).toISOString().replace(/(\.000)?Z$/, "+00:00");

export function instantOf(timestamp: string): number {
  const isRfc3339 = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(timestamp);
  const ms = isRfc3339 ? Date.parse(timestamp) : NaN;
  if (!Number.isNaN(ms)) return ms;
  throw new AnnalsError("invalid_input", `${quoted(timestamp)} is not an RFC 3339 time.`);
}

const DURATION = /^P(?:(\d+)W|(?:(\d+)D)?(?:T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?)$/;
const UNIT_SECONDS = [604_800, 86_400, 3600, 60, 1];

/** Nothing, unless it is a positive duration without years or months. */
export function durationMs(duration: string): number | undefined {
  const [, ...counts] = DURATION.exec(duration) ?? [];
  const seconds = UNIT_SECONDS.reduce(
    (sum, unit, index) => sum + unit * Number(counts[index] ?? 0),
    0,
  );
  return seconds > 0 ? seconds * 1000 : undefined;
}
