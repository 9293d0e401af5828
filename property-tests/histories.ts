/**
 * The kit's commands, and those that its model leaves out: edits, reused ids and texts, dates,
 * verdicts and imports. The properties that use these need no model.
 */
import fc from "fast-check";
import { Transaction } from "../src/actors/transaction.ts";
import { byRank } from "../src/domain/family.ts";
import { streamOf } from "../src/domain/keys.ts";
import { Memories } from "../src/domain/memory.ts";
import { type Annals, memoryStore, type Scope, type Store } from "../src/index.ts";
import { LogView } from "../src/projections/log-view.ts";
import { COMMON_WORD, outcomeOf } from "../src/testing/histories/actions.ts";
import { COMMANDS, variant } from "../src/testing/histories/arbitraries.ts";
import { all, memoriesOf, openUnmanaged, user } from "../test/api/support.ts";
import { file } from "../test/importers/support.ts";

export { COMMON_WORD, outcomeOf };

export const NOW = Date.parse("2026-01-01");
const KEYS = { user: "ana" };
export const STREAM = streamOf(KEYS);
export const WORDS = ["bees", "hens", "plums", "moss"];

/** Small pools, so that steps often meet on one memory, message or key. */
const text = fc.constantFrom(...WORDS).map((word) => `The ${COMMON_WORD} has ${word}.`);
const pick = fc.nat(5);
const conversation = fc.constantFrom("c", "d");
const messageId = fc.constantFrom("1", "2");
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const year = maybe(fc.constantFrom("2019", "2021", "2023"));

const source = fc.record({ conversation, messageId });
const hostId = maybe(fc.constantFrom("h1", "h2"));
const commands = [
  variant("observe", 4, { conversation, messageId: maybe(messageId), text }),
  variant("remember", 8, { text, id: hostId, year, source: maybe(source) }),
  variant("correct", 7, { pick, text, as: fc.constantFrom("correction", "update") }),
  variant("forgetMessage", 1, { conversation, messageId }),
  COMMANDS.reinstate,
  COMMANDS.resolve,
  COMMANDS.forget,
  COMMANDS.forgetConversation,
];
const kind = fc.constantFrom("duplicate", "update", "contradiction");

/** One call of the API, which is one commit. */
export const command = fc.oneof(...commands, COMMANDS.forgetAll);

export const anyStep = fc.oneof(
  ...commands,
  variant("judge", 6, { pick, other: pick, kind }),
  variant("import", 2, { text, reviveForgotten: fc.boolean() }),
);

export const history = fc.array(anyStep, { minLength: 4, maxLength: 25, size: "max" });

/** A failure prints its seed, which `SEED` replays. `RUNS` searches for longer. */
export const runs = (numRuns: number) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? numRuns),
});

export interface Device {
  readonly store: Store;
  readonly annals: Annals;
  readonly scope: Scope;
}

/** Runs `use` with a way to open engines, and closes them all. Their clock stands still. */
export async function withDevices(
  use: (open: (store?: Store) => Promise<Device>) => Promise<void>,
) {
  const engines: Annals[] = [];
  const clock = { now: () => new Date(NOW) };
  try {
    await use(async (store = memoryStore()) => {
      const annals = await openUnmanaged({ store, clock });
      engines.push(annals);
      return { store, annals, scope: annals.scope(KEYS) };
    });
  } finally {
    for (const annals of engines) await annals.close();
  }
}

/** Turns a step into a call with its ids fixed, so that it can be repeated or made elsewhere. */
export async function callOf(scope: Scope, s): Promise<(device: Device) => Promise<unknown>> {
  const memories = await memoriesOf(scope);
  const idAt = (index: number) => memories[index % memories.length]?.id ?? "none";
  const id = idAt(s.pick);
  const conflicts = s.act === "resolve" ? (await scope.conflicts()).flat() : [];
  const side = s.pick % conflicts.length;
  const sides = [conflicts[side]?.id ?? id, conflicts[side ^ 1]?.id ?? idAt(s.other)];

  const calls = {
    observe: (on) =>
      on.observe({ conversation: s.conversation, messages: [user(s.text, { id: s.messageId })] }),
    remember: (on) =>
      on.remember(s.text, { id: s.id, validFrom: s.year, sources: s.source && [s.source] }),
    correct: (on) => on.correct(id, s.text, { as: s.as, id: s.id }),
    reinstate: (on) => on.reinstate(id),
    resolve: (on) => on.resolve(...sides),
    forget: (on) => on.forget(id, { sources: s.sources }),
    forgetMessage: (on) => on.forgetMessage(s.conversation, s.messageId),
    forgetConversation: (on) => on.forgetConversation(s.conversation),
    forgetAll: (on) => on.forgetAll(),
    import: (on) =>
      on.import([file("memories.json", [{ conversations_memory: s.text }])], {
        reviveForgotten: s.reviveForgotten,
      }),
  };
  return (device) =>
    s.act === "judge"
      ? judge(device.store, s.kind, [id, idAt(s.other)])
      : calls[s.act](device.scope);
}

export async function live(device: Device, steps: readonly object[]): Promise<void> {
  for (const next of steps) await outcomeOf((await callOf(device.scope, next))(device));
}

/** Links two memories as a judge would: it picks the kind, and their ranks the direction. */
async function judge(store: Store, linkKind: string, ids: string[]): Promise<void> {
  const newId = () => crypto.randomUUID().replaceAll("-", "");
  const view = await LogView.open(store.log, STREAM);
  const ends = await view.ask((ledger) =>
    ids.flatMap((id) => new Memories(ledger, 0).find(id) ?? []),
  );
  const [older, newer] = ends.toSorted(byRank).map(({ id }) => id);
  if (older === newer) return;
  const linked = {
    type: "memory.linked",
    id: newId(),
    origin: "host",
    from: [newer, older],
    links: [{ kind: linkKind, newer, older }],
    body: { judge: "random", reason: "none" },
  };
  const transaction = new Transaction(view, NOW, newId);
  await transaction.apply({ events: [linked], reply: () => undefined }, KEYS);
  await store.log.append([transaction.toAppend(STREAM)!]);
}

const byId = <T extends { id: string }>(items: T[]): T[] =>
  items.toSorted((a, b) => (a.id < b.id ? -1 : 1));

/** All that a scope holds, without the order of its own log. */
export async function stateOf(scope: Scope) {
  const messages = [];
  for (const { id } of byId(await all((paging) => scope.conversations(paging)))) {
    messages.push(
      ...byId((await scope.conversation(id))!.messages).map((message) => ({
        ...message,
        conversation: id,
      })),
    );
  }
  return { memories: byId(await memoriesOf(scope)), conflicts: await scope.conflicts(), messages };
}
