/** AgentPM hashes numbers as Rust prints them: `1.0` stays apart from `1`, and long integers stay whole. */
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { canonical } from "../../../domain/records/encodings.ts";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** A lone surrogate, which no file that AgentPM can read has in a string of its own. */
const TAG = "\\udead";

function spell(literal: string): string {
  if (/^(0|-?[1-9]\d*)$/.test(literal) && BigInt(literal) < 2n ** 64n)
    if (BigInt(literal) >= -(2n ** 63n)) return literal;
  const number = Number(literal);
  if (number === 0) return Object.is(number, -0) ? "-0.0" : "0.0";
  if (Math.abs(number) < 1e-5 || Math.abs(number) >= 1e16)
    return number.toExponential().replace("+", "");
  return Number.isInteger(number) ? `${number}.0` : String(number);
}

/** The canonical JSON of the part of a valid JSON text that `pick` chooses. */
export function upstreamCanonical(text: string, pick = (whole: Json): Json => whole): string {
  const tagged = text.replaceAll(STRING_OR_NUMBER, (token) =>
    token.startsWith('"') ? token : `"${TAG}${spell(token)}"`,
  );
  return canonical(pick(JSON.parse(tagged) as Json)).replaceAll(STRING_OR_NUMBER, (token) =>
    token.startsWith(`"${TAG}`) ? token.slice(TAG.length + 1, -1) : token,
  );
}
