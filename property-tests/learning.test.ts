import fc from "fast-check";
import { expect, it } from "vitest";
import { memoryStore, openAnnals } from "../src/index.ts";
import { clockAt, copyInto, eventsOf, memoriesOf, user } from "../test/api/support.ts";
import { mergeAll, scriptedSteps } from "../test/learning/steps.ts";
import { NOW, outcomeOf, runs, stateOf } from "./histories.ts";

const CONVERSATIONS = ["c", "d"];
/** Names every topic, so that one query proposes everything. */
const QUERY = "home pet birthplace";
/** Every statement has its own value, or repeats the last, so a value tells where a text is from. */
const VALUE = /\bv\d+\b/g;

const topic = fc.constantFrom(...QUERY.split(" "));
const place = {
  conversation: fc.constantFrom(...CONVERSATIONS),
  id: fc.constantFrom("1", "2", "3", "4"),
};
const act = (name, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record(
    { name: fc.constant(name), on: fc.nat(1), waits: fc.boolean(), ...fields },
    { noNullPrototype: true },
  ),
});
const anyAct = fc.oneof(
  // An id that is used again makes an edit.
  act("say", 10, { ...place, topic, opening: fc.constantFrom("My", "My", "No, my") }),
  act("repeat", 2, place),
  act("askToForget", 1, { ...place, topic }),
  act("correct", 3, { pick: fc.nat(5), topic }),
  act("forget", 2, { pick: fc.nat(5), sources: fc.boolean() }),
  act("forgetMessage", 1, place),
  act("restart", 1),
  act("merge", 3),
);

class Device {
  constructor(clock) {
    const steps = scriptedSteps();
    steps.summariser.profile = mergeAll;
    this.options = { store: memoryStore(), embedder: false, clock, ...steps };
  }

  async restart() {
    await this.annals?.close();
    this.annals = await openAnnals(this.options);
    this.scope = this.annals.scope({ user: "ana" });
  }
}

/** What is derived may only hold values of current memories, or of messages that gave none. */
async function checkDerivedText({ scope }, everSaved) {
  // Read first: jobs run meanwhile, and what is gone by now must be gone from what is read next.
  const memories = await memoriesOf(scope);
  const valuesOf = (items) => items.flatMap(({ text }) => text.match(VALUE));
  for (const value of valuesOf(memories)) everSaved.add(value);
  const standing = valuesOf(memories.filter(({ status }) => status === "current"));
  const isGone = (value) => everSaved.has(value) && !standing.includes(value);

  const derived = [(await scope.profile()).text, (await scope.context(QUERY)).text];
  for (const id of CONVERSATIONS) derived.push((await scope.conversation(id))?.summary);
  expect((derived.join(" ").match(VALUE) ?? []).filter(isGone)).toEqual([]);
}

async function checkRanks({ scope }) {
  const events = await eventsOf(scope);
  const bodyOf = (id) => events.find((event) => event.id === id).body;
  const pointsDown = ({ kind, newer, older }) => {
    const [high, low] = [bodyOf(newer), bodyOf(older)];
    if (kind === "contradiction" || !high || !low) return false;
    return (high.rank - low.rank || high.turn - low.turn || (newer > older ? 1 : -1)) < 0;
  };
  expect(events.flatMap(({ links = [] }) => links).filter(pointsDown)).toEqual([]);
}

async function agreedStateOf({ scope }) {
  const { lines } = await scope.profile();
  const summaries = [];
  for (const id of CONVERSATIONS) summaries.push((await scope.conversation(id))?.summary);
  const cited = lines.flatMap(({ memories }) => memories).toSorted();
  return { ...(await stateOf(scope)), cited, summaries, jobs: await scope.jobs() };
}

async function perform(next, device, other, statement) {
  const { scope } = device;
  const { conversation, id } = next;
  const observe = (content) => scope.observe({ conversation, messages: [user(content, { id })] });
  const memories = await memoriesOf(scope);
  const picked = memories[next.pick % memories.length]?.id ?? "none";
  const current = memories.find(({ status }) => status === "current");
  const acts = {
    say: () => observe(statement),
    repeat: () => observe(current?.text ?? "Hello."),
    askToForget: () => observe(`Forget my ${next.topic}.`),
    correct: () => scope.correct(picked, statement),
    forget: () => scope.forget(picked, { sources: next.sources }),
    forgetMessage: () => scope.forgetMessage(conversation, id),
    restart: () => device.restart(),
    merge: () => copyInto(scope, other.scope),
  };
  await outcomeOf(acts[next.name]());
}

/** Jobs write events of their own after a merge, so one round is not enough. */
async function exchange([one, other]) {
  for (let round = 0; round < 3; round++) {
    for (const [to, from] of [
      [one, other],
      [other, one],
    ]) {
      await copyInto(to.scope, from.scope);
      await to.annals.idle();
    }
  }
}

it("derives nothing from what is retired or erased, retires only upwards, and converges", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(anyAct, { minLength: 8, maxLength: 24, size: "max" }),
      async (acts) => {
        const clock = clockAt(new Date(NOW).toISOString());
        const devices = [new Device(clock), new Device(clock)];
        const everSaved = [new Set(), new Set()];
        try {
          for (const device of devices) await device.restart();
          for (const [index, next] of acts.entries()) {
            const { on, opening = "My" } = next;
            clock.set(new Date(NOW + index * 1000).toISOString());
            await perform(
              next,
              devices[on],
              devices[1 - on],
              `${opening} ${next.topic} is v${index}.`,
            );
            if (!next.waits) continue;
            await devices[on].annals.idle();
            await checkDerivedText(devices[on], everSaved[on]);
          }

          await exchange(devices);
          for (const [on, device] of devices.entries()) {
            await checkDerivedText(device, everSaved[on]);
            await checkRanks(device);
          }
          expect(await agreedStateOf(devices[0])).toEqual(await agreedStateOf(devices[1]));
        } finally {
          for (const { annals } of devices) await annals?.close();
        }
      },
    ),
    runs(25),
  ));
