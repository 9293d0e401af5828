import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import { AnnalsError, memoryStore, openAnnals } from "../../src/index.ts";
import { toyEmbedder } from "./embedder.ts";
import { ANA, chat, codeOf, connect, eventually, fileOf, open, range } from "./support.ts";
import { scratchFolder, sql } from "./support.ts";

const DERIVED = ["annals_blobs", "annals_checkpoints", "annals_memory_rows", "annals_message_rows"];

async function answers(scope, folder) {
  const found = await Promise.all(["car", "automobile", "note 1100"].map((q) => scope.recall(q)));
  const rows = await sql(
    folder,
    "SELECT text FROM memories UNION ALL SELECT count(*) FROM messages",
  );
  return { found, rows };
}

let original;
let sound;
beforeAll(async () => {
  original = mkdtempSync(join(tmpdir(), "annals-"));
  await using annals = await openAnnals({ store: original, embedder: toyEmbedder() });
  const ana = annals.scope(ANA);
  await ana.remember("Drives a car");
  // More than a reader indexes for itself, so the memory is found only through a segment.
  await ana.observe(
    chat(
      "c1",
      range(1200).map((n) => `Note ${n}`),
    ),
  );
  await annals.idle();
  sound = await answers(ana, original);
  return () => rmSync(original, { recursive: true });
});

async function damaged(damage) {
  const folder = scratchFolder();
  copyFileSync(fileOf(original), fileOf(folder));
  (await connect(folder)).exec(damage);
  return folder;
}

it.each([
  "UPDATE annals_blobs SET bytes = substr(bytes, 1, length(bytes) - 8)",
  "UPDATE annals_blobs SET bytes = zeroblob(length(bytes))",
  "UPDATE annals_blobs SET bytes = x''",
  "DELETE FROM annals_blobs",
  "DELETE FROM annals_checkpoints",
  "UPDATE annals_checkpoints SET checkpoint = 'rubbish'",
  `UPDATE annals_checkpoints SET checkpoint = replace(checkpoint, '"messages":', '"messages":-')`,
  ...DERIVED.map((table) => `DROP TABLE ${table}`),
  "DROP VIEW memories",
])("heals, unasked, after %s", async (damage) => {
  const folder = await damaged(damage);
  const { ana } = await open(folder, { embedder: toyEmbedder() });
  expect(sound.found[1].hits[0].text).toBe("Drives a car");
  await eventually(async () => expect(await answers(ana, folder)).toEqual(sound));
});

it("reads as partial while a damaged segment is rebuilt", async () => {
  const { ana } = await open(await damaged("DELETE FROM annals_blobs"), {
    embedder: toyEmbedder(),
  });
  expect((await ana.recall("car")).coverage).toMatchObject({
    lexical: { complete: false },
    semantic: { indexed: 0, complete: false },
  });
});

it("rebuilds rows that were changed by hand", async () => {
  const folder = await damaged("DELETE FROM annals_memory_rows");
  const { annals, ana } = await open(folder, { embedder: toyEmbedder() });
  await annals.rebuild();
  expect(await answers(ana, folder)).toEqual(sound);
});

it("names a failing index in coverage, fails a rebuild, and catches up when it can", async () => {
  const store = memoryStore();
  const { annals, ana } = await open(store);
  const { blobs } = store;
  const commit = blobs.commit.bind(blobs);
  blobs.commit = () => Promise.reject(new AnnalsError("store_full", "No room."));
  await ana.remember("Drives a car");
  await annals.idle();
  expect((await ana.coverage()).lexical.reason).toBe("No room.");
  expect(await codeOf(annals.rebuild())).toBe("store_full");

  blobs.commit = commit;
  await annals.idle();
  expect((await ana.coverage()).lexical).toEqual({ indexed: 1, total: 1, complete: true });
});
