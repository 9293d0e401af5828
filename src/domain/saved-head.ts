/** Where every stream ended, as one line of text that can be kept away from the store. */
import { AnnalsError } from "./errors.ts";
import type { Head } from "./head.ts";
import { STREAM_PATTERN } from "./keys.ts";

export type SavedHead = ReadonlyMap<string, Pick<Head, "seq" | "hash">>;

const PREFIX = "annals-head-1";
const ENTRY = new RegExp(`^${STREAM_PATTERN}-\\d{1,15}-[0-9a-f]{64}$`);

export const formatHead = (ends: SavedHead): string =>
  [
    PREFIX,
    ...Array.from(ends, ([stream, { seq, hash }]) => `${stream}-${seq}-${hash}`),
    ends.size,
  ].join(".");

export function parseHead(text: string): SavedHead {
  const [prefix, ...entries] = text.trim().split(".");
  const count = entries.pop();
  if (
    prefix !== PREFIX ||
    count !== `${entries.length}` ||
    !entries.every((entry) => ENTRY.test(entry))
  ) {
    throw new AnnalsError(
      "invalid_input",
      "That is not a head that an audit gave, or it is cut short.",
    );
  }
  return new Map(
    entries.map((entry) => {
      const [stream = "", seq, hash = ""] = entry.split("-");
      return [stream, { seq: Number(seq), hash }];
    }),
  );
}
