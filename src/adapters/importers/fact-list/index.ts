import type { ImportItem } from "../../../domain/ports/importer.ts";
import { concat } from "../bytes/chunks.ts";
import type { Format, TextFile } from "../format.ts";
import { FileFault, problem } from "../problems.ts";
import { factsIn } from "./facts.ts";
import { mayBeList, obstacleIn } from "./recognise.ts";

const headBytes = 4096;
/** Far more than any memory page holds. A list is checked whole before a fact of it is taken. */
const maxMegabytes = 4;

/** Text or Markdown with a fact on each line. Any text could pass for one, so it is tried last. */
export class FactList implements Format {
  readonly description = "a text or Markdown list of facts";
  found = false;
  readonly #isBesideExport: boolean;

  constructor({ besideExport }: { besideExport: boolean }) {
    this.#isBesideExport = besideExport;
  }

  async claimFile(file: TextFile): Promise<AsyncIterable<ImportItem> | undefined> {
    // In a zip or folder, text is a read-me or something that was once uploaded to a chat.
    if (file.isEnclosed) return undefined;
    const opening = new TextDecoder().decode(await file.utf8.peekUpTo(headBytes));
    return mayBeList(file.name, opening) ? this.#read(file) : undefined;
  }

  async *#read(file: TextFile): AsyncGenerator<ImportItem> {
    const refusal = (predicate: string) => problem("unrecognised", file.name, predicate);
    if (this.#isBesideExport) {
      return yield refusal(
        "came with an export, so it was not read. If it is a list of facts, import it on its own.",
      );
    }
    const text = await wholeText(file);
    const obstacle = obstacleIn(text);
    if (obstacle) return yield refusal(obstacle);
    const facts = factsIn(text);
    if (facts.length === 0) return yield refusal("holds no facts. Write one on each line.");
    this.found = true;
    yield* facts;
  }
}

async function wholeText({ name, utf8 }: TextFile): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of utf8) {
    chunks.push(chunk);
    size += chunk.length;
    if (size <= maxMegabytes * 2 ** 20) continue;
    const predicate = `is over ${maxMegabytes} MB, which is too long for a list of facts. Split it.`;
    throw new FileFault("too_large", name, predicate);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(concat(chunks));
  } catch {
    throw new FileFault("damaged", name, "is not UTF-8 or UTF-16 text. Save it as UTF-8.");
  }
}
