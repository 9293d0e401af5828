import { type Parsed, PendingRecord } from "./pending-record.ts";

export const newline = 0x0a;

/** The lines of a JSON Lines file that are not blank, with their numbers. */
export async function* jsonLines(
  utf8: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<{ line: number; parsed: Parsed; bytes: Uint8Array }> {
  const pending = new PendingRecord();
  let line = 0;
  function* endLine() {
    const { bytes } = pending;
    const parsed = pending.take();
    line += 1;
    if (parsed.status !== "blank") yield { line, parsed, bytes };
  }

  for await (const chunk of utf8) {
    let start = 0;
    for (let end = chunk.indexOf(newline); end >= 0; end = chunk.indexOf(newline, start)) {
      pending.add(chunk.subarray(start, end));
      yield* endLine();
      start = end + 1;
    }
    pending.add(chunk.subarray(start));
  }
  yield* endLine();
}
