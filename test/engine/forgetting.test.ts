import { describe, expect, it } from "vitest";
import { termsOf } from "../../src/projections/text/words.ts";
import { vectorFormat } from "../../src/projections/vector/segment.ts";
import { toyEmbedder } from "./embedder.ts";
import { bytesIn, chat, open, range, recalled, scratchFolder, seeded, sql } from "./support.ts";

/** What only the first version holds. Its correction did not come from the message. */
const DISTILLED = ["juggling", "hostidwombat"];
const MEMORY = [...DISTILLED, "Quokkas", "Zanzibar", "labelnumbat", "1987-03-14"];
const MESSAGE = ["Axolotls", "yodelling", "attachedokapi", "authortapir"];
const CONVERSATION = ["titlenarwhal", "chatpangolin", "Capybaras"];
const SCOPE = ["userechidna", "Beekeeping"];

/** Those of the words, or of their stems, that are anywhere in the store's files. */
function tracesOf(words, folder) {
  const bytes = bytesIn(folder);
  const stemsOf = (word) => (/^[a-z]+$/i.test(word) ? termsOf(word) : []);
  return words.filter((word) =>
    [word.toLowerCase(), ...stemsOf(word)].some((form) => bytes.includes(form)),
  );
}

async function filled() {
  const folder = scratchFolder();
  const { annals } = await open(folder, { embedder: toyEmbedder() });
  const scope = annals.scope({ user: "userechidna" });
  const attachments = [{ name: "note.txt", text: "attachedokapi" }];
  const told = { id: "told", role: "user", author: "authortapir", attachments };
  const conversation = { conversation: "chatpangolin", title: "titlenarwhal" };
  await scope.observe({ ...conversation, messages: [{ ...told, content: "Axolotls" }] });
  await scope.observe({
    ...conversation,
    messages: [
      { ...told, content: "yodelling" },
      { id: "other", role: "user", content: "Capybaras" },
    ],
  });
  await scope.remember("Quokkas juggling", {
    id: "hostidwombat",
    validFrom: "1987-03-14",
    metadata: { label: "labelnumbat" },
    sources: [{ conversation: "chatpangolin", messageId: "told" }],
  });
  const { id } = await scope.correct("hostidwombat", "Quokkas", { entities: ["Zanzibar"] });
  await scope.remember("Beekeeping");
  await annals.idle();
  return { folder, annals, scope, id };
}

async function seqsWithVectors(folder) {
  const blobs = await sql(
    folder,
    "SELECT bytes FROM annals_blobs WHERE projection LIKE 'vectors:%'",
  );
  return blobs.flatMap(({ bytes }) => [...vectorFormat.decode(bytes).seqs]);
}

const ALL = [...MEMORY, ...MESSAGE, ...CONVERSATION, ...SCOPE];

describe("no word or stem is left in the store's files, open or closed", () => {
  it.each([
    ["a memory", ({ scope, id }) => scope.forget(id), MEMORY],
    [
      "a memory and its sources",
      ({ scope, id }) => scope.forget(id, { sources: true }),
      [...MEMORY, ...MESSAGE],
    ],
    [
      "a message",
      ({ scope }) => scope.forgetMessage("chatpangolin", "told"),
      [...DISTILLED, ...MESSAGE],
    ],
    [
      "a conversation",
      ({ scope }) => scope.forgetConversation("chatpangolin"),
      [...DISTILLED, ...MESSAGE, ...CONVERSATION],
    ],
    ["a scope", ({ scope }) => scope.forgetAll(), ALL],
    ["matching scopes", ({ annals }) => annals.forgetScopes({ user: "userechidna" }), ALL],
  ])("after forgetting %s", async (_, forget, gone) => {
    const store = await filled();
    expect(tracesOf(ALL, store.folder)).toEqual(ALL);
    await forget(store);
    const kept = ALL.filter((word) => !gone.includes(word));
    expect(tracesOf(ALL, store.folder)).toEqual(kept);
    await store.annals.close();
    expect(tracesOf(ALL, store.folder)).toEqual(kept);
  });

  it.each([
    "DELETE FROM annals_checkpoints",
    "UPDATE annals_checkpoints SET checkpoint = 'rubbish'",
    "UPDATE annals_blobs SET bytes = CAST(bytes || 'x' AS BLOB)",
    "UPDATE annals_blobs SET projection = 'from a newer Annals' WHERE projection = 'lexical'",
  ])("after %s", async (damage) => {
    const { folder, annals, scope, id } = await filled();
    await annals.close();
    // The connection zeroes nothing, so the file is rewritten to leave no copies of its own making.
    await sql(folder, damage);
    await sql(folder, "VACUUM");
    await (await open(folder)).annals.scope(scope.keys).forget(id);
    expect(tracesOf(MEMORY, folder)).toEqual([]);
  });

  it("after thousands of rows of mixed sizes, with erasures between merges", async () => {
    const folder = scratchFolder();
    const { annals, ana } = await open(folder, { embedder: toyEmbedder() });
    const random = seeded(7);
    const live = [];
    let count = 0;
    // The stemmer leaves these as they are, and nothing else in a store looks like them.
    const nextWord = () =>
      `zq${String(count++)
        .padStart(5, "0")
        .replaceAll(/\d/g, (d) => "ghjkmnprvw"[d])}x`;
    const textOf = (word) =>
      `${word} ${"pad ".repeat([0, 5, 60, 400, 2500][random(random(5) + 1)])}${word}`;
    const wordsOnDisk = () => new Set(bytesIn(folder).match(/zq[a-z]{5}x/g));
    const liveWords = () => new Set(live.map(({ word }) => word));

    for (const round of range(12)) {
      const words = range(200).map(nextWord);
      await ana.observe(chat(`c${round}`, words.map(textOf)));
      live.push(
        ...words.map((word, n) => ({
          word,
          forget: () => ana.forgetMessage(`c${round}`, `m${n}`),
        })),
      );
      await Promise.all(
        range(50)
          .map(nextWord)
          .map(async (word) => {
            const { id } = await ana.remember(textOf(word), { id: word, entities: [word] });
            live.push({ word, forget: () => ana.forget(id) });
          }),
      );
      if (round % 3 !== 2) await annals.idle();
      for (const size of [1, 1, 10, 40]) {
        await Promise.all(range(size).map(() => live.splice(random(live.length), 1)[0].forget()));
      }
      expect(wordsOnDisk()).toEqual(liveWords());
    }
    await annals.idle();
    const all = { indexed: live.length, total: live.length };
    expect(await ana.coverage()).toMatchObject({ lexical: all, semantic: all });
    expect(await recalled(ana, `"${live[0].word}"`)).toEqual([
      expect.stringContaining(live[0].word),
    ]);
    await annals.close();
    expect(wordsOnDisk()).toEqual(liveWords());
  });
});

it("removes vectors even when the embedder that made them is off", async () => {
  const { folder, annals, scope } = await filled();
  const events = (await scope.events()).items;
  const { id, seq } = events.find(({ body }) => body.text === "Beekeeping");
  await annals.close();
  const before = await seqsWithVectors(folder);
  expect(before).toContain(seq);

  await (await open(folder)).annals.scope(scope.keys).forget(id);
  expect(await seqsWithVectors(folder)).toEqual(before.filter((other) => other !== seq));

  const embedder = toyEmbedder();
  await (await open(folder, { embedder })).annals.idle();
  expect(embedder.documents).toEqual([]);
});
