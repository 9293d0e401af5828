import { describe, expect, it } from "vitest";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { streamOf } from "../../src/domain/keys.ts";
import { copyInto } from "../api/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { ANA, chat, codeOf, listed, open, range, scratchFolder } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { claudeExport, say } from "../learning/support.ts";
import { ANAS, backupOf, BO, damage, expectSound, fiveFacts, KEY } from "./support.ts";
import { openNew, pad, problemsIn } from "./support.ts";

it.each(["= 4", "> 4"])("exports nothing of a scope that has lost its events %s", async (which) => {
  const { folder, annals, ana } = await fiveFacts();
  const exported = (format) => ana.export({ format }).pipeTo(new WritableStream());
  await damage(folder).removeEvents(which);
  expect(await codeOf(exported("jsonl"))).toBe("store_damaged");
  await annals.audit();
  expect(await codeOf(exported("markdown"))).toBe("store_damaged");
});

describe("names the first bad event", () => {
  it.each([
    ["an edited envelope", (d) => d.editEnvelope(3), "event_altered", 3],
    ["an unreadable envelope", (d) => d.setEvent(3, "envelope = '{'"), "event_altered", 3],
    ["a removed event", (d) => d.removeEvents("= 4"), "event_missing", 4],
    ["a removed first event", (d) => d.removeEvents("= 1"), "event_missing", 1],
    ["removed last events", (d) => d.removeEvents("> 4"), "event_missing", 5],
    ["reordered events", (d) => d.swap(3, 5), "event_altered", 3],
    ["an edited body", (d) => d.setBody(3, "replace(body, 'Fact', 'Lie')"), "body_altered", 3],
    ["a blanked body", (d) => d.setBody(3, "NULL"), "body_missing", 3],
    [
      "a lost lookup",
      (d) => d.run(`DELETE FROM annals_tags WHERE ${ANAS} AND seq = 4`),
      "lookup_altered",
      4,
    ],
    ["a wrong count", (d) => d.setHead("json_set(head, '$.memories', 9)"), "head_altered"],
    ["a wrong erasure", (d) => d.setHead("json_set(head, '$.erasure', 99)"), "head_altered"],
    ["a head moved back", (d) => d.setHead("json_set(head, '$.seq', 4)"), "head_altered"],
    ["an unreadable head", (d) => d.setHead("'{'"), "head_altered"],
  ])("%s stops that scope alone, until it is repaired", async (_, plant, code, seq) => {
    const { folder, annals, ana, bo } = await fiveFacts();
    const { head } = await annals.audit();
    const backup = await backupOf(annals);
    await plant(damage(folder));

    const audit = await annals.audit();
    expect(audit.ok).toBe(false);
    expect(problemsIn(audit)[0]).toEqual([code, seq]);
    expect(new Set(audit.problems.map(({ stream }) => stream))).toEqual(new Set([streamOf(ANA)]));
    expect(await codeOf(ana.remember("More"))).toBe("store_damaged");
    expect(await codeOf(backupOf(annals))).toBe("store_damaged");
    expect(await codeOf(annals.restore(backup, KEY))).toBe("store_damaged");
    await bo.remember("Still rows");
    await expectSound(annals, { scope: BO });

    expect(await annals.repair(backup, KEY)).toMatchObject({
      repaired: [{ stream: streamOf(ANA), events: 6, lost: 0 }],
      problems: [],
    });
    await expectSound(annals, { head });
    await ana.remember("Fact 7");
    expect(await listed(ana)).toEqual([2, 3, 4, 5, 6, 7].map((n) => `Fact ${n}`));
  });

  it("blames only the event whose hash was damaged", async () => {
    const { folder, annals } = await fiveFacts();
    await damage(folder).setEvent(3, "hash = 'ff'");
    const audit = await annals.audit();
    expect(problemsIn(audit)).toEqual([["event_altered", 3]]);
    expect(audit.problems[0].scope).toEqual(ANA);
  });

  it("finds a forgotten body that was put back", async () => {
    const { folder, annals, ana } = await fiveFacts();
    const { run, setBody } = damage(folder);
    const [{ body }] = await run("SELECT body FROM annals_bodies WHERE body LIKE '%Fact 3%'");
    await ana.forget("f3");
    await setBody(3, `'${body}'`);
    expect(problemsIn(await annals.audit())).toEqual([["not_erased", 3]]);
  });

  it.each([
    ["a row", "UPDATE annals_memory_rows SET retired_as = 'update' WHERE seq = 3"],
    [
      "a lexical segment",
      `UPDATE annals_blobs SET bytes = x'00' WHERE ${ANAS} AND projection = 'lexical'`,
    ],
    [
      "an archive segment",
      `UPDATE annals_blobs SET bytes = x'00' WHERE ${ANAS} AND projection = 'archive'`,
    ],
  ])("finds %s that differs from a replay, which a rebuild mends", async (_, statement) => {
    const { folder, annals, ana } = await fiveFacts();
    await pad(ana, "long", 100);
    await annals.idle();
    await damage(folder).run(statement);
    expect(problemsIn(await annals.audit())).toEqual([["projection_altered", undefined]]);
    await ana.remember("Still takes writes");
    await annals.rebuild();
    await expectSound(annals);
  });
});

describe("against a saved head", () => {
  it("passes a log that has only grown, or been forgotten", async () => {
    const { annals, ana, bo } = await fiveFacts();
    const { head, events } = await annals.audit();
    expect(events).toBe(8);
    await ana.remember("More");
    await bo.forgetAll();
    await expectSound(annals, { head: ` ${head}\r\n` });
    expect(await codeOf(annals.audit({ head: head.slice(0, -9) }))).toBe("invalid_input");
  });

  it("finds a cut tail, which a restore puts back", async () => {
    const { folder, annals, ana } = await fiveFacts();
    const { run, removeEvents, setHead } = damage(folder);
    const [earlier] = await run("SELECT head FROM annals_streams WHERE name = ?", streamOf(ANA));
    await ana.correct("f2", "Fact two");
    const [{ head }, backup] = [await annals.audit(), await backupOf(annals)];
    await annals.idle();
    await removeEvents("> 6");
    await setHead("?", earlier.head);
    await annals.rebuild();
    await expectSound(annals);
    expect(problemsIn(await annals.audit({ head }))).toEqual([["tail_missing", 7]]);
    await annals.restore(backup, KEY);
    await expectSound(annals, { head });
  });

  it("finds a wholly rewritten chain", async () => {
    const { folder, annals } = await fiveFacts();
    const { head } = await annals.audit();
    await damage(folder).setEvent(3, `envelope = replace(envelope, '"at":"2', '"at":"1')`);
    await damage(folder).rechain();
    await annals.rebuild();
    await expectSound(annals);
    expect(problemsIn(await annals.audit({ head }))).toEqual([["chain_rewritten", 6]]);
  });

  it("finds a missing stream", async () => {
    const { folder, annals } = await fiveFacts();
    const { head } = await annals.audit();
    await damage(folder).run("DELETE FROM annals_streams WHERE name = ?", streamOf(ANA));
    const missing = [{ code: "stream_missing", stream: streamOf(ANA) }];
    expect((await annals.audit({ head })).problems).toMatchObject(missing);
    expect((await annals.audit({ head, scope: ANA })).problems).toMatchObject(missing);
    await expectSound(annals, { head, scope: BO });
  });
});

it("keeps a damaged scope closed in every engine, and opens it once the damage is forgotten", async () => {
  const { folder, annals } = await fiveFacts();
  await damage(folder).setBody(3, "'{}'");
  expect((await annals.audit()).ok).toBe(false);
  const other = await open(folder);
  await other.annals.rebuild().catch(() => undefined);
  expect(await codeOf(other.ana.remember("More"))).toBe("store_damaged");
  expect((await other.ana.get("f2")).text).toBe("Fact 2");
  await other.ana.forgetAll();
  await expectSound(annals);
  await other.ana.remember("More");
  expect(await listed(other.ana)).toEqual(["More"]);
});

describe("raises no false alarm", () => {
  it("after any kind of write or erasure", async () => {
    const { annals, ana, bo } = await openNew({ ...scriptedSteps(), embedder: toyEmbedder() });
    const idOf = async (text) => (await ana.list()).items.find((m) => m.text.includes(text)).id;
    const steps = {
      learn: () => say(ana, "My home is Oslo. My pet is Rex. My birthplace is Bodø."),
      update: () => say(ana, "My home is Bergen. My birthplace is Alta.", { id: "moved" }),
      duplicate: () => say(ana, "My pet is Rex.", { conversation: "d" }),
      edit: () => say(ana, "My home is Molde. My birthplace is Alta.", { id: "moved" }),
      resolve: async () => ana.resolve(await idOf("Alta"), await idOf("Bodø")),
      correct: async () => ana.correct(await idOf("Molde"), "My home is Voss."),
      reinstate: async () => ana.reinstate((await ana.list({ status: "retired" })).items[0].id),
      summarise: () => ana.summarise("c"),
      profile: () => ana.profile({ refresh: true }),
      screen: () => ana.noteScreen({ app: "Maps" }),
      import: () => ana.import([claudeExport([["2024-01-05", "My car is a Saab."]])]),
      copy: () => copyInto(bo, ana),
      forget: async () => ana.forget(await idOf("Rex")),
      forgetWithSources: async () => ana.forget(await idOf("Saab"), { sources: true }),
      importAgain: () =>
        ana.import([claudeExport([["2024-01-05", "My car is a Saab."]])], {
          reviveForgotten: true,
        }),
      spoken: async () => [await say(ana, "My bike is red."), await say(ana, "Forget that.")],
      forgetMessage: () => ana.forgetMessage("c", "moved"),
      mergeErasures: () => copyInto(bo, ana),
      forgetScreens: () => ana.forgetScreens(),
      forgetConversation: () => ana.forgetConversation("c"),
      forgetAll: () => ana.forgetAll(),
      again: () => say(ana, "My home is Oslo."),
      forgetScopes: () => annals.forgetScopes(BO),
    };
    const mirror = await openNew();
    for (const [name, step] of Object.entries(steps)) {
      await step();
      expect((await annals.audit()).problems, name).toEqual([]);
      await annals.idle();
      expect(await annals.audit(), name).toMatchObject({ problems: [], unchecked: [] });
      const restored = await mirror.annals.restore(await backupOf(annals), KEY);
      expect(restored.problems, name).toEqual([]);
    }
  });

  it("when another engine writes and erases between all of its reads", async () => {
    const folder = scratchFolder();
    const { ana, annals: writer } = await open(folder);
    await ana.observe(chat("c", range(300).map(String)));
    await pad(ana);
    await writer.idle();

    const store = await openSqliteStore(folder);
    const { annals } = await open(store);
    await annals.idle();
    const read = store.log.read.bind(store.log);
    let erased = 0;
    store.log.read = async (stream, wanted) => {
      if (wanted.tag === undefined && erased < 40) {
        await ana.remember(`Fact ${erased}`);
        await ana.forgetMessage("long", `m${599 - erased++}`);
      }
      return read(stream, wanted);
    };
    await expectSound(annals);
    expect(erased).toBeGreaterThan(3);
    store.log.read = read;
    await expectSound(annals);
  });
});
