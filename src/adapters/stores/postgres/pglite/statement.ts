import { protocol } from "@electric-sql/pglite";
import type { Value } from "../driver.ts";

/**
 * One statement as one message, with values spelled as node-postgres spells them. PGlite's own
 * `query` takes six exchanges, and converts values by other rules than a server would.
 */
export function statement(text: string, values: readonly Value[]): Uint8Array {
  const { serialize } = protocol;
  return Buffer.concat([
    serialize.parse({ text: text.toWellFormed() }),
    serialize.bind({ values: values.map(parameterOf) }),
    serialize.describe({ type: "P" }),
    serialize.execute(),
    serialize.sync(),
  ]);
}

const parameterOf = (value: Value) =>
  value === null || value instanceof Uint8Array ? value : literalOf(value).toWellFormed();

function literalOf(value: NonNullable<Value>): string {
  if (value instanceof Uint8Array) return `\\x${Buffer.from(value).toString("hex")}`;
  return typeof value === "object" ? `{${value.map(elementOf).join()}}` : String(value);
}

const elementOf = (value: Value): string =>
  value === null ? "NULL" : `"${literalOf(value).replace(/["\\]/g, "\\$&")}"`;
