import { copyFileSync } from "node:fs";
import { expect, it, vi } from "vitest";
import { AnnalsError, memoryStore, openAnnals } from "../../src/index.ts";
import { hangAfter, toyEmbedder } from "./embedder.ts";
import { claudeExport } from "./exports.ts";
import { ANA, bytesIn, chat, codeOf, listed, manualClock, open, range } from "./support.ts";
import { fileOf, refusal, scratchFolder } from "./support.ts";

it("finishes the writes and the forgetting that it had accepted", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  await ana.remember("Keeps a quokka", { id: "pet" });
  const texts = range(300).map((n) => `Fact ${n}`);
  const writes = Promise.all([...texts.map((text) => ana.remember(text)), ana.forget("pet")]);
  await annals.close();
  expect(await writes).toHaveLength(301);
  expect(bytesIn(folder)).not.toContain("quokka");
  expect(await listed((await open(folder)).ana)).toEqual(texts);
});

it("leaves everything in the database file, so that a copy of it is whole", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  await ana.remember("Keeps bees");
  await annals.close();
  const copy = scratchFolder();
  copyFileSync(fileOf(folder), fileOf(copy));
  expect(await listed((await open(copy)).ana)).toEqual(["Keeps bees"]);
});

it("refuses every call, from the moment that it starts to close", async () => {
  const { annals, ana } = await open(":memory:");
  const calls = [
    () => ana.remember("Sails"),
    () => ana.observe(chat("c1", ["Hello"])),
    () => ana.forgetAll(),
    () => ana.recall("sails"),
    () => ana.context("sails"),
    () => ana.coverage(),
    () => ana.list(),
    () => ana.import([new Blob(["[]"])]),
    async () => ana.export(),
    () => annals.scopes(),
    () => annals.forgetScopes(ANA),
    () => annals.idle(),
    () => annals.rebuild(),
    async () => annals.subscribe(() => {}),
  ];
  const codes = () => Promise.all(calls.map((call) => codeOf(call())));
  const closing = annals.close();
  expect(await codes()).toEqual(calls.map(() => "closed"));
  await closing;
  expect(await codes()).toEqual(calls.map(() => "closed"));
});

it("closes its store once and leaves no timer, however often it is closed", async () => {
  const [store, clock] = [memoryStore(), manualClock()];
  const close = vi.spyOn(store, "close");
  const { annals, ana } = await open(store, { clock, embedder: toyEmbedder() });
  await ana.remember("Sails");
  expect(clock.timers.size).toBeGreaterThan(0);
  await Promise.all([annals.close(), annals.close()]);
  await annals.close();
  expect(close).toHaveBeenCalledOnce();
  expect(clock.timers.size).toBe(0);
});

it("closes at the end of an `await using` block", async () => {
  let ana;
  {
    await using annals = await openAnnals({ store: ":memory:", embedder: false });
    ana = annals.scope(ANA);
    await ana.remember("Sails");
  }
  expect(await codeOf(ana.list())).toBe("closed");
});

it("closes a store that fails to migrate, and says why", async () => {
  const store = memoryStore();
  const close = vi.spyOn(store, "close");
  vi.spyOn(store, "migrate").mockRejectedValue(new AnnalsError("store_full", "No room."));
  expect(await codeOf(open(store))).toBe("store_full");
  expect(close).toHaveBeenCalledOnce();
});

it.each(["idle", "rebuild"])("does not let an unfinished %s pass for finished", async (method) => {
  const embedder = toyEmbedder();
  const hung = hangAfter(embedder, 0);
  const { annals, ana } = await open(":memory:", { embedder, clock: manualClock() });
  await ana.remember("Sails");
  const code = codeOf(annals[method]());
  await hung;
  await annals.close();
  expect(await code).toBe("closed");
});

it("stops an import, which reports exactly what it wrote", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  const onProgress = ({ messages }) => void (messages > 0 && annals.close());
  const { code, details } = await refusal(
    ana.import([new Blob([claudeExport(300)])], { onProgress }),
  );
  await annals.close();
  expect(code).toBe("closed");
  expect(details.report.messages).toBeGreaterThan(0);
  expect((await (await open(folder)).ana.coverage()).lexical.total).toBe(details.report.messages);
});

it("stops an import that is waiting for its input", async () => {
  const { annals, ana } = await open(":memory:");
  let source;
  const waiting = new Promise((resolve) => {
    source = new ReadableStream({ pull: () => new Promise(resolve) }, { highWaterMark: 0 });
  });
  const code = codeOf(ana.import([source]));
  await waiting;
  await annals.close();
  expect(await code).toBe("closed");
});
