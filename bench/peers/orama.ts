import { join } from "node:path";
import { create, insertMultiple } from "@orama/orama";
import { persistToFile } from "@orama/plugin-data-persistence/server";
import { stopwords } from "@orama/stopwords/english";
import type { Corpus, Message, Query } from "./corpus.ts";
import { DIMENSIONS } from "./look-up.ts";
import { FORMAT, hybridSearch } from "./orama-search.js";
import { builtOnce } from "./stores.ts";
import { type Ask, HITS } from "./timing.ts";

/** Orama drops no stop words and stems nothing unless it is told to. */
export async function oramaSearch(
  { messages }: Corpus,
  { isTuned = false } = {},
): Promise<Ask<Query>> {
  const database = await filled(messages, isTuned);
  return (query) => hybridSearch(database, query, HITS);
}

/** Resolves to the file that a default index is saved in. */
export async function oramaFile({ key, messages }: Corpus, stores: string): Promise<string> {
  const folder = await builtOnce(stores, `orama-${key}`, async (empty) => {
    await persistToFile(await filled(messages, false), FORMAT, join(empty, FORMAT));
  });
  return join(folder, FORMAT);
}

async function filled(messages: readonly Message[], isTuned: boolean) {
  const database = create({
    schema: { content: "string", embedding: `vector[${DIMENSIONS}]` },
    sort: { enabled: false },
    components: isTuned ? { tokenizer: { stemming: true, stopWords: stopwords } } : {},
  });
  await insertMultiple(
    database,
    messages.map(({ id, conversation, author, content, at, vector }) => ({
      id,
      conversation,
      author,
      content,
      at,
      embedding: Array.from(vector),
    })),
  );
  return database;
}
