import { createWriteStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Benchmark, inOwnProcess } from "./measure.ts";
import { proseFrom } from "./prose.ts";

type Measured = "indexed" | "importSeconds" | "indexSeconds" | "peakBytes" | "laterPeakBytes";

const EXPORT_BYTES = 500 * 2 ** 20;

/** A large Claude export should import, and be indexed, in bounded memory. */
export const importing: Benchmark = async function* (scratch) {
  const [file, store] = [join(scratch, "conversations.json"), join(scratch, "store")];
  const written = { messages: 0 };
  await pipeline(claudeExport(written), createWriteStream(file));

  const { indexed, importSeconds, indexSeconds, peakBytes, laterPeakBytes } = await inOwnProcess<
    Record<Measured, number>
  >("import-one.ts", file, store);
  if (indexed < written.messages)
    throw new Error(`${indexed} of ${written.messages} messages were indexed`);

  yield {
    what: `import 500 MB, ${written.messages.toLocaleString("en")} messages`,
    value: importSeconds,
    unit: "s",
  };
  yield { what: "until its words are indexed", value: indexSeconds, unit: "s" };
  yield {
    what: "the store",
    value: (await stat(join(store, "memory.sqlite3"))).size / 2 ** 20,
    unit: "MB",
  };
  yield { what: "peak RSS, embedder off", value: peakBytes / 2 ** 20, unit: "MB", atMost: 400 };
  yield {
    what: "peak RSS after 45 s more of distilling",
    value: laterPeakBytes / 2 ** 20,
    unit: "MB",
  };
};

/** Short questions and long answers, and now and then a chat of several megabytes. */
function* claudeExport(written: { messages: number }): Generator<string> {
  const prose = proseFrom(2);
  for (let bytes = 0, index = 0; bytes < EXPORT_BYTES; index++) {
    const at = new Date(Date.UTC(2024, 0, 1) + index * 3_600_000).toISOString();
    const turns = index % 500 === 0 ? 2000 : 2 + prose.below(60);
    const chat_messages = Array.from({ length: turns }, (_, turn) => {
      const text = prose.text(turn % 2 === 0 ? 5 + prose.below(60) : 50 + prose.below(400));
      const sender = turn % 2 === 0 ? "human" : "assistant";
      return {
        uuid: crypto.randomUUID(),
        sender,
        text,
        content: [{ type: "text", text }],
        created_at: at,
      };
    });
    const conversation = {
      uuid: crypto.randomUUID(),
      name: prose.text(4),
      created_at: at,
      chat_messages,
    };
    const part = (index === 0 ? "[" : ",") + JSON.stringify(conversation);
    written.messages += turns;
    bytes += part.length;
    yield part;
  }
  yield "]";
}
