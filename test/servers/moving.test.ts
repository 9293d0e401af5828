import { expect, it } from "vitest";
import { BuiltInMemory } from "../../src/actors/records/built-in.ts";
import { Annals } from "../../src/annals.ts";
import { eventsOf, memoriesOf } from "../api/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { chat, open, scratchFolder } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { day, DESK, to } from "../records/support.ts";
import {
  backupOf,
  BO,
  contentsOf,
  expectSound,
  KEY,
  logOf,
  MANY,
  pad,
} from "../recovery/support.ts";
import { sharedPglite } from "./support/pglite.ts";
import { newPostgres, newRedis } from "./support/stores.ts";

const pglite = sharedPglite();
const STORES = {
  SQLite: scratchFolder,
  Postgres: newPostgres,
  Redis: newRedis,
  PGlite: () => pglite()(),
};

const OPERATION = {
  package: DESK.package,
  package_version: DESK.package_version,
  operation: "digest",
  scope: { user: "ana", chat: "c1" },
};
const STATE = {
  ...OPERATION,
  trigger_type: "capacity",
  armed: false,
  baseline_at: null,
  last_completed_at: null,
  last_failed_at: null,
  next_eligible_at: null,
  last_observed_value: 2,
  last_failure: null,
  watermark: null,
  updated_at: day(1),
};
const ERASED = /secret|fleeting|regret/i;
const clock = { now: () => new Date(day(1)) };

async function openOn(kind) {
  const steps = scriptedSteps();
  const store = await STORES[kind]();
  const { annals, ana } = await open(store, { embedder: toyEmbedder(), clock, ...steps });
  const desk = new BuiltInMemory({ ...Annals.hostOf(annals), blueprintOf: async () => DESK });
  await desk.initialize([{ package: DESK.package, package_version: DESK.package_version }]);
  const create = async (space, text) =>
    (await desk.write(to(space, { operation: "create", content: { text } }))).record;
  return { annals, ana, desk, create, steps };
}

/** Resolves to a backup from before anything was erased. */
async function live({ annals, ana, desk, create }, lines) {
  await ana.observe(chat("c1", ["My home is Oslo.", "My home is Bergen.", "I regret this."]));
  await ana.observe(chat("c2", ["My birthplace is Bodø.", "My birthplace is 東京."]));
  await ana.remember("Works at Norvik", { validTo: "2020", entities: ["Norvik"] });
  await ana.remember("Owns a quokka", { id: "pet", metadata: { odd: "\0 \ud800 \\u0000 😀" } });
  await ana.correct("pet", "Owns a wombat");
  await ana.remember("Has a secret", { id: "hidden" });
  await pad(annals.scope(BO), "long", lines);
  await annals.scope({ user: "cy" }).remember("Keeps a secret too");
  await create("card", "first draft");
  await desk.write(to("card", { operation: "upsert", content: { text: "second draft" } }));
  for (const text of ["hello", "again"]) await create("turns", text);
  await desk.storeOperationState({ ...OPERATION, now: day(1) }, STATE);
  await create("notes", "lasting");
  const { id } = await create("notes", "fleeting");
  await annals.idle();
  const older = await backupOf(annals);

  await ana.forget("hidden");
  await ana.forgetMessage("c1", "m2");
  await annals.forgetScopes({ user: "cy" });
  await desk.write(to("notes", { operation: "delete", record_id: id }));
  await annals.idle();
  return older;
}

async function everythingIn({ annals, ana, desk }) {
  await annals.idle();
  const bo = annals.scope(BO);
  const answers = [];
  for (const [scope, query] of [
    [ana, "where is my home"],
    [ana, "wombat quokka secret"],
    [bo, "Line 17 of long"],
  ]) {
    const { hits, coverage } = await scope.recall(query);
    expect(hits.length, query).toBeGreaterThan(0);
    // pgvector and the segments round differently.
    answers.push({ coverage, hits: hits.map((hit) => ({ ...hit, score: hit.score.toFixed(3) })) });
  }
  const recordsOf = async (space) =>
    (await desk.read(to(space, { mode: "chronological" }))).records;
  return {
    scopes: (await annals.scopes()).items,
    events: [await eventsOf(ana), await eventsOf(bo)],
    contents: [await contentsOf(ana), await contentsOf(bo)],
    histories: await Promise.all((await memoriesOf(ana)).map(({ id }) => ana.history(id))),
    conflicts: await ana.conflicts(),
    records: await Promise.all(Object.keys(DESK.spaces).map(recordsOf)),
    operation: await desk.loadOperationState({ ...OPERATION, now: day(1) }),
    answers,
  };
}

it("keeps everything from SQLite through each other store and back", async () => {
  let here = await openOn("SQLite");
  const older = await live(here, MANY);
  const original = await everythingIn(here);
  const { head, events } = await here.annals.audit();
  expect(original.operation.state).toMatchObject({ last_observed_value: 2 });
  expect(original.conflicts).toHaveLength(1);
  expect(original.records.map((records) => records.length)).toEqual([1, 1, 2]);

  // Each kind of store is written by a restore, and read by the next backup.
  for (const kind of ["Postgres", "Redis", "PGlite", "SQLite"]) {
    const next = await openOn(kind);
    const { annals, steps } = next;
    expect((await annals.restore(await backupOf(here.annals), KEY)).problems, kind).toEqual([]);
    expect(await everythingIn(next), kind).toEqual(original);
    expect(await annals.audit({ head }), kind).toMatchObject({ ok: true, events, problems: [] });
    expect([steps.extractor.calls, steps.judge.calls], kind).toEqual([[], []]);

    await annals.restore(older, KEY);
    expect(await logOf(annals), kind).not.toMatch(ERASED);
    await expectSound(annals);
    here = next;
  }
});

it.each(["Postgres", "Redis", "PGlite"])(
  "keeps in SQLite all that was written on %s",
  async (kind) => {
    const [here, there] = [await openOn(kind), await openOn("SQLite")];
    await live(here, 20);
    expect((await there.annals.restore(await backupOf(here.annals), KEY)).problems).toEqual([]);
    expect(await everythingIn(there)).toEqual(await everythingIn(here));
    await expectSound(there.annals, { head: (await here.annals.audit()).head });
    expect(await logOf(there.annals)).not.toMatch(ERASED);
    expect((await there.create("turns", "third")).ordinal).toBe(2);
  },
);
