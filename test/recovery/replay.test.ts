import { expect, it } from "vitest";
import { openLog } from "../../src/index.ts";
import { clockAt, eventsOf, memoriesOf } from "../api/support.ts";
import { ANA, chat, codeOf } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { say } from "../learning/support.ts";
import { logOf, openNew } from "./support.ts";

/** Events: 1 names, 2 Oslo, 3 lease (January); 4 to 6 a chat (February); 7 Bergen (March). */
async function threeMonths() {
  const clock = clockAt("2025-01-10T00:00:00Z");
  const opened = await openNew({ clock });
  await opened.ana.remember("Oslo", { id: "home" });
  await opened.ana.remember("Lease", { id: "lease", validTo: "2025-02" });
  clock.set("2025-02-10T00:00:00Z");
  await opened.ana.observe(chat("c", ["Hello", "Again"]));
  clock.set("2025-03-10T00:00:00Z");
  await opened.ana.correct("home", "Bergen");
  return opened;
}

const told = ({ memories }) => memories.map(({ text, status }) => `${text} ${status}`);

it("shows the state after an event, or at a time, and changes nothing", async () => {
  const { annals, ana } = await threeMonths();
  const before = await logOf(annals);
  const present = ["Oslo retired", "Lease ended", "Bergen current"];
  for (const [point, expected, messages] of [
    [{ seq: 0 }, [], []],
    [{ seq: 2 }, ["Oslo current"], []],
    [{ seq: 5 }, ["Oslo current", "Lease current"], [1]],
    [{ seq: 99 }, present, [2]],
    [{ at: "2024" }, [], []],
    [{ at: "2025-01" }, ["Oslo current", "Lease current"], []],
    [{ at: "2025-03-09" }, ["Oslo current", "Lease ended"], [2]],
    [{ at: "2025-03-10T00:00:00Z" }, present, [2]],
    [{}, present, [2]],
  ]) {
    const state = await ana.replay(point);
    expect(told(state), JSON.stringify(point)).toEqual(expected);
    expect(state.conversations.map(({ messageCount }) => messageCount)).toEqual(messages);
  }
  expect(await logOf(annals)).toBe(before);
  expect(await codeOf(ana.replay({ seq: -1 }))).toBe("invalid_input");
  expect(await codeOf(ana.replay({ at: "last week" }))).toBe("invalid_input");
});

it("tells the difference between two points, either way", async () => {
  const { ana } = await threeMonths();
  expect(await ana.diff({ seq: 2 })).toMatchObject({
    added: [{ text: "Lease" }, { text: "Bergen" }],
    removed: [],
    changed: [{ before: { status: "current" }, after: { text: "Oslo", status: "retired" } }],
    messages: 2,
  });
  expect(await ana.diff({ at: "2025-02" }, { seq: 2 })).toMatchObject({
    added: [],
    removed: [{ text: "Lease" }],
    messages: -2,
  });
});

it("leaves what was forgotten out of the past, and counts it", async () => {
  const { ana } = await threeMonths();
  await ana.forget("lease");
  await ana.forgetMessage("c", "m0");
  for (const point of [{ seq: 6 }, { at: "2025-02" }]) {
    const state = await ana.replay(point);
    expect(told(state)).toEqual(["Oslo current"]);
    expect(state).toMatchObject({ forgotten: 1, conversations: [{ messageCount: 1 }] });
  }
});

it("gives at each event what the scope showed then, also from a log file", async () => {
  const { annals, ana } = await openNew(scriptedSteps());
  const seen = [];
  for (const said of ["My home is Oslo.", "My pet is Rex.", "No, my home is Voss."]) {
    await say(ana, said);
    await ana.summarise("c");
    await ana.profile({ refresh: true });
    await annals.idle();
    seen.push([
      (await eventsOf(ana)).length,
      {
        memories: (await memoriesOf(ana)).toReversed(),
        forgotten: 0,
        conversations: (await ana.conversations()).items,
        profile: await ana.profile(),
      },
    ]);
  }
  const offline = await openLog(new Blob([await logOf(annals)]));
  for (const [seq, state] of seen) {
    expect(await ana.replay({ seq })).toEqual(state);
    expect(await offline.scope(ANA).replay({ seq })).toEqual(state);
  }
  await offline.close();
});

it("filters events by type, time and position", async () => {
  const { ana } = await threeMonths();
  const seqs = async (options) => (await ana.events(options)).items.map(({ seq }) => seq);
  expect(await seqs({ type: "memory" })).toEqual([2, 3, 7]);
  expect(await seqs({ type: "message.observed" })).toEqual([5, 6]);
  expect(await seqs({ since: "2025-02", until: "2025-02" })).toEqual([4, 5, 6]);
  expect(await seqs({ after: 2, type: "memory", until: "2025-01-10" })).toEqual([3]);
  const { cursor } = await ana.events({ type: "memory", limit: 2 });
  expect(await seqs({ type: "memory", cursor })).toEqual([7]);
});
