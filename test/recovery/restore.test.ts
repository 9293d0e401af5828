import * as Effect from "effect/Effect";
import * as Stream from "effect/Stream";
import { describe, expect, it } from "vitest";
import { Annals } from "../../src/effect.ts";
import { auditLog, openLog } from "../../src/index.ts";
import { currentTexts, eventsOf, memoriesOf } from "../api/support.ts";
import { ANA, bytesIn, chat, codeOf, eventually, range } from "../engine/support.ts";
import { recalled, scratchFolder } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { profileOf, say } from "../learning/support.ts";
import { backupOf, BO, contentsOf, damage, encrypted, expectSound, fiveFacts } from "./support.ts";
import { KEY, logOf, MANY, openNew, pad } from "./support.ts";

it("brings everything to a new store, and a second time changes nothing", async () => {
  const from = await openNew(scriptedSteps());
  await say(from.ana, "My home is Oslo. My birthplace is Bodø.");
  await from.ana.remember("Whispered", { id: "secret" });
  await pad(from.ana);
  await say(from.ana, "No, my home is Voss. My birthplace is Alta.");
  await from.ana.forget("secret");
  await from.ana.profile({ refresh: true });
  await from.bo.remember("Rows");
  await from.annals.idle();
  const { head, events } = await from.annals.audit();
  const backup = await backupOf(from.annals);

  const to = await openNew();
  const progress = [];
  const report = await to.annals.restore(backup, { ...KEY, onProgress: (p) => progress.push(p) });
  expect(report).toEqual({
    scopes: 2,
    events,
    conversations: 2,
    messages: MANY + 2,
    memories: 5,
    unchanged: 0,
    forgotten: 0,
    erased: { memories: 0, messages: 0 },
    problems: [],
  });
  expect(progress.at(-1)).toEqual({ stage: "indexing", events, totalEvents: events });
  expect(await contentsOf(to.ana)).toEqual(await contentsOf(from.ana));
  expect(await contentsOf(to.bo)).toEqual(await contentsOf(from.bo));
  expect(await profileOf(to.ana)).toEqual(["My home is Voss."]);
  expect(await to.ana.conflicts()).toHaveLength(1);
  expect((await to.ana.coverage()).lexical.complete).toBe(true);
  expect(await recalled(to.ana, "home", { only: "memories" })).toEqual(["My home is Voss."]);

  const again = await to.annals.restore(backup, KEY);
  expect(again).toMatchObject({ events: 0, messages: 0, memories: 0, unchanged: MANY + 7 });
  expect(await to.annals.audit({ head })).toMatchObject({ ok: true, head });
});

it("runs the jobs that were pending, and not those that had finished", async () => {
  const learning = await openNew(scriptedSteps());
  await say(learning.ana, "My pet is Rex.");
  const idle = await openNew();
  await idle.annals.restore(await backupOf(learning.annals), KEY);
  await idle.ana.observe(chat("later", ["My home is Oslo."]));

  const steps = scriptedSteps();
  const to = await openNew(steps);
  await to.annals.restore(await backupOf(idle.annals), KEY);
  expect(await currentTexts(to.ana)).toEqual(["My home is Oslo.", "My pet is Rex."]);
  expect(steps.extractor.calls.map(({ text }) => text)).toEqual(["My home is Oslo."]);
});

it("makes two stores agree, with each one's corrections and erasures", async () => {
  const [a, b] = [await fiveFacts(), await openNew()];
  await b.annals.restore(await backupOf(a.annals), KEY);
  await a.ana.correct("f2", "Fact two");
  await a.ana.forget("f3");
  await a.bo.forgetAll();
  await b.ana.forget("f4");
  await b.ana.correct("f5", "Fact five");
  await b.bo.remember("Swims");
  const [ofA, ofB] = [await backupOf(a.annals), await backupOf(b.annals)];
  expect(await a.annals.restore(ofB, KEY)).toMatchObject({ erased: { memories: 1 }, forgotten: 2 });
  expect(await b.annals.restore(ofA, KEY)).toMatchObject({ erased: { memories: 2 }, forgotten: 1 });

  expect(await contentsOf(a.ana)).toEqual(await contentsOf(b.ana));
  for (const { annals, ana, bo, folder } of [a, b]) {
    expect(await currentTexts(ana)).toEqual(["Fact 6", "Fact five", "Fact two"]);
    expect(await currentTexts(bo)).toEqual(["Swims"]);
    expect((await annals.scopes({ match: BO })).items).toEqual([BO]);
    expect(bytesIn(folder)).not.toMatch(/fact [34]/);
    await expectSound(annals);
  }
});

it("revives nothing from an older backup, even what this store never held", async () => {
  const other = await openNew();
  await other.ana.remember("Oslo", { id: "home" });
  await other.ana.remember("Quokka", { id: "pet" });
  await other.ana.observe(chat("c", ["Wombat"]));
  const { annals, ana, folder } = await openNew();
  await annals.restore(await backupOf(other.annals), KEY);
  await pad(other.ana);
  await other.ana.observe(chat("c", ["Wombat", "Numbat"]));

  await ana.correct("home", "Bergen");
  await ana.forget("pet");
  await ana.forgetConversation("c");
  const report = await annals.restore(await backupOf(other.annals), KEY);
  expect(report).toMatchObject({ messages: MANY, memories: 0, forgotten: 3, problems: [] });
  expect(await currentTexts(ana)).toEqual(["Bergen"]);
  expect(await recalled(ana, "quokka wombat numbat oslo")).toEqual([]);
  expect(bytesIn(folder)).not.toMatch(/quokka|wombat|numbat/);
});

it("refuses a bad file whole, with the store unchanged", async () => {
  const from = await fiveFacts();
  await pad(from.ana, "long", 200);
  const [backup, log] = [await backupOf(from.annals), await logOf(from.annals)];
  const flipped = (at) => backup.with(at, backup.at(at) ^ 1);
  const payload = Buffer.from(backup).indexOf("\n", Buffer.from(backup).indexOf("\n---") + 1) + 17;
  const blanked = (text) => log.replace(new RegExp(`"body":\\{.*${text}.*`), '"body":null}');
  const { annals, ana, folder } = await openNew();
  await ana.remember("Mine");
  const { head } = await annals.audit();

  expect(await codeOf(annals.restore(backup, { passphrase: "wrong" }))).toBe("wrong_passphrase");
  for (const [name, file, code] of [
    ["last byte cut", backup.slice(0, -1), "file_damaged"],
    ["cut at a chunk", backup.slice(0, payload + 65_552), "file_damaged"],
    ["cut after the header", backup.slice(0, payload), "file_damaged"],
    ["cut in the header", backup.slice(0, 60), "file_damaged"],
    ["altered early", flipped(payload + 5), "file_damaged"],
    ["altered late", flipped(-1), "file_damaged"],
    ["added to", Buffer.concat([backup, Buffer.from("\n")]), "file_damaged"],
    ["an edited log", await encrypted(log.replace("Line 199", "Line 0")), "file_damaged"],
    ["a cut log", await encrypted(log.slice(0, log.indexOf('{"end"'))), "file_damaged"],
    ["a lost body in one scope", await encrypted(blanked("Fact 3")), "file_damaged"],
    ["a lost body in the other", await encrypted(blanked("Rows")), "file_damaged"],
    ["empty", new Uint8Array(), "file_unrecognised"],
    ["one word", new Blob(["hello"]), "file_unrecognised"],
    ["a zip", new Uint8Array([0x50, 0x4b, 3, 4, 0xff, 10]), "file_unrecognised"],
    ["not encrypted", new Blob([log]), "file_unrecognised"],
    ["someone's notes", await encrypted("Dear diary"), "file_unrecognised"],
    ["absent", `${folder}/none.age`, "file_unreadable"],
  ]) {
    expect.soft(await codeOf(annals.restore(file, KEY)), name).toBe(code);
    expect.soft((await annals.audit()).head, name).toBe(head);
  }
  expect(bytesIn(folder)).not.toContain("fact 2");
});

describe("a backup", () => {
  it("is consistent, though each read of it follows a write and an erasure", async () => {
    const { annals, ana } = await openNew();
    await pad(ana, "long", 2 * MANY);
    const chunks = [];
    for await (const chunk of annals.backup({ ...KEY, workFactor: 10 })) {
      chunks.push(chunk);
      await ana.remember(`Fact ${chunks.length}`);
      await ana.forgetMessage("long", `m${2 * MANY - chunks.length}`);
    }
    const audit = await auditLog(new Blob(chunks), KEY);
    expect(audit.problems).toEqual([]);
    expect(audit.events).toBeGreaterThan(2 * MANY + 2);
    await expectSound(annals, { head: audit.head });
  });

  it("restores and opens without what was forgotten when half of it had been written", async () => {
    const { annals, ana } = await openNew();
    await ana.remember("Sails");
    await pad(ana, "long", 3 * MANY);
    let log = "";
    for await (const text of annals.log().pipeThrough(new TextDecoderStream())) {
      if (text.includes("Line 0 of")) await ana.forgetConversation("long");
      log += text;
    }
    expect(log).not.toContain(`Line ${3 * MANY - 1} of`);

    const to = await openNew();
    expect((await to.annals.restore(await encrypted(log), KEY)).problems).toEqual([]);
    expect(bytesIn(to.folder)).not.toContain("of long");
    const offline = await openLog(new Blob([log]));
    expect(await contentsOf(offline.scope(ANA))).toEqual(await contentsOf(ana));
    expect(await contentsOf(to.ana)).toEqual(await contentsOf(ana));
    await expectSound(offline);
    await offline.close();
  });

  it("stops at damage that no audit has seen", async () => {
    const { annals, folder } = await fiveFacts();
    await damage(folder).setBody(3, "NULL");
    expect(await codeOf(backupOf(annals))).toBe("store_damaged");
    expect((await auditLog(await backupOf(annals, { scope: BO }), KEY)).events).toBe(2);
  });

  it("fails, and does not end short, when its engine closes", async () => {
    const { annals } = await fiveFacts();
    const reading = codeOf(backupOf(annals));
    await annals.close();
    expect(await reading).toBe("closed");
  });
});

it("tells subscribers of restored events once, and of writes beside them, with their scope", async () => {
  const backup = await backupOf((await fiveFacts()).annals, { scope: ANA });
  const { annals, ana } = await openNew();
  const heard = [];
  annals.subscribe((event) => heard.push(event));
  const writing = Promise.all(range(3).map((n) => ana.remember(`Mine ${n}`)));
  await annals.restore(backup, KEY);
  await writing;
  const events = await eventsOf(ana);
  await eventually(() => expect(heard.toSorted((a, b) => a.seq - b.seq)).toEqual(events));
  expect(await memoriesOf(ana)).toHaveLength(8);
});

it("works as Effects", async () => {
  const backup = await backupOf((await fiveFacts()).annals);
  const program = Effect.gen(function* () {
    const annals = yield* Annals;
    const refusal = yield* Effect.flip(annals.restore(backup, { passphrase: "wrong" }));
    const restored = yield* annals.restore(backup, KEY);
    const copy = new Blob(yield* Stream.runCollect(annals.backup({ ...KEY, workFactor: 10 })));
    const log = new Blob(yield* Stream.runCollect(annals.log()));
    const ana = annals.scope(ANA);
    expect(refusal.code).toBe("wrong_passphrase");
    expect(restored).toMatchObject({ events: 8, memories: 6 });
    expect(yield* annals.repair(copy, KEY)).toEqual({ repaired: [], problems: [] });
    expect((yield* ana.replay({ seq: 3 })).memories).toHaveLength(2);
    expect((yield* ana.diff({ seq: 3 })).added).toHaveLength(3);
    expect(yield* annals.audit()).toEqual(yield* Effect.promise(() => auditLog(log)));
  });
  const layer = Annals.layer({
    store: scratchFolder(),
    embedder: false,
    judge: false,
    summariser: false,
  });
  await Effect.runPromise(Effect.provide(program, layer));
});
