import fc from "fast-check";
import { expect, it } from "vitest";
import { findConversation, viewConversation } from "../src/domain/conversation.ts";
import { reachOfErasure } from "../src/domain/erasure.ts";
import { Ledger } from "../src/domain/ledger.ts";
import { Memories } from "../src/domain/memory.ts";
import { LogView } from "../src/projections/log-view.ts";
import { copyInto, eventsOf } from "../test/api/support.ts";
import { COMMON_WORD, history, live, NOW, runs, stateOf } from "./histories.ts";
import { STREAM, withDevices, WORDS } from "./histories.ts";

/** What the rules can be asked about one event. */
const questionAbout =
  ({ id, key, type, body }) =>
  (ledger: Ledger) => {
    const memories = new Memories(ledger, NOW);
    const member = memories.find(id);
    const { description } = findConversation(ledger, body?.conversation ?? "");
    return {
      history: member && memories.history(member),
      latest: member && memories.family(member).latest(member).id,
      outdated: type === "message.observed" && memories.outdates(key),
      conversation: description && viewConversation(ledger, description),
      erases: [...reachOfErasure(ledger, [key ?? id])].map((event) => event.id).toSorted(),
    };
  };

it("gives the same memories, links, hits and scores after a rebuild", () =>
  fc.assert(
    fc.asyncProperty(history, history, (early, late) =>
      withDevices(async (open) => {
        const device = await open();
        const { annals, scope } = device;
        for (const steps of [early, late]) await live(device, steps).then(() => annals.idle());
        const everything = async () => ({
          state: await stateOf(scope),
          recalled: await Promise.all(
            [COMMON_WORD, ...WORDS].map((word) => scope.recall(word, { limit: 99 })),
          ),
        });
        const before = await everything();
        await annals.rebuild();
        expect(await everything()).toEqual(before);
      }),
    ),
    runs(40),
  ));

it("changes nothing when events are applied twice", () =>
  fc.assert(
    fc.asyncProperty(history, (steps) =>
      withDevices(async (open) => {
        const device = await open();
        await live(device, steps);
        const events = await eventsOf(device.scope);
        const [once, twice] = [Ledger.of(events), Ledger.of([...events, ...events.toReversed()])];
        for (const ask of events.map(questionAbout)) expect(ask(twice)).toEqual(ask(once));
        await copyInto(device.scope, device.scope);
        expect(await eventsOf(device.scope)).toEqual(events);
      }),
    ),
    runs(40),
  ));

it("answers from part of a log as from the whole", () =>
  fc.assert(
    fc.asyncProperty(history, history, (here, there) =>
      withDevices(async (open) => {
        const [device, other] = [await open(), await open()];
        await live(device, here);
        await live(other, there);
        await copyInto(device.scope, other.scope);
        const events = await eventsOf(device.scope);
        const whole = Ledger.of(events);
        for (const question of events.map(questionAbout)) {
          const view = await LogView.open(device.store.log, STREAM);
          expect(await view.ask(question)).toEqual(question(whole));
        }
      }),
    ),
    runs(60),
  ));
