import { onTestFinished } from "vitest";
import { Lifecycle } from "../../src/actors/lifecycle/index.ts";
import { BuiltInMemory } from "../../src/actors/records/built-in.ts";
import { Annals } from "../../src/annals.ts";
import { boundSpace, scopeKeysOf } from "../../src/domain/records/blueprint.ts";
import { AnnalsError, memoryStore, openAnnals } from "../../src/index.ts";
import { simulatedClock } from "../../src/testing/simulated-clock.ts";

export const DAY = 86_400_000;
const ID = { package: "@acme/desk", package_version: "1.0.0" };
const SCOPES = { user: "ana", chat: "c1" };

const note = {
  version: "1.0.0",
  description: "",
  schema: { type: "object", required: ["text"] },
  durable({ text }) {
    if (typeof text === "string") return { text };
    throw new AnnalsError("contract_violation", "/text must be a string.");
  },
  shareable: (content) => content,
};

export const space = (model, more = {}) => ({
  description: "",
  model,
  scope: ["user"],
  record_types: ["note", "other"],
  retrieval: { modes: [model === "document" ? "key" : "chronological"] },
  ...more,
});

export const EXTERNAL = { type: "external" };
export const count = (name, threshold) => ({ type: "record_count", space: name, threshold });

export const consolidate = (from, to, trigger, more = {}) => ({
  type: "consolidate",
  description: "Sum up.",
  trigger,
  inputs: [from].flat().map((name) => ({ space: name, record_type: "note" })),
  output: { space: to, record_type: "note" },
  source_handling: "delete_after_success",
  preserve_provenance: true,
  ...more,
});

export const transform = (from, to, trigger, more = {}) =>
  consolidate(from, to, trigger, { type: "transform", source_handling: "retain", ...more });

export const blueprintOf = (operations, spaces = {}) => ({
  ...ID,
  description: "",
  scopes: { user: { description: "" }, chat: { description: "" } },
  record_types: { note, other: note },
  spaces: {
    turns: space("sequence"),
    notes: space("collection"),
    card: space("document"),
    ...spaces,
  },
  operations,
});

/** Shows what it was given: `card+(a b)` is made from the document `card` and the sources a and b. */
export const joined = async ({ sources, current }) => ({
  text: `${current ? `${current.content.text}+` : ""}(${sources.map(({ content }) => content.text).join(" ")})`,
});

/** A host over the built-in runtime. The caller closes `annals`. */
export async function hostOf(blueprint, options = {}) {
  const { store = memoryStore(), clock = simulatedClock(), ...rest } = options;
  const annals = await openAnnals({ store, embedder: false, clock: { now: () => clock.now() } });
  const host = Annals.hostOf(annals);
  const runtime = new BuiltInMemory({ ...host, blueprintOf: async () => blueprint });
  const { descriptor } = await runtime.initialize([boundSpace(blueprint, "turns")]);
  const lifecycle = new Lifecycle({
    blueprint,
    runtime,
    descriptor,
    clock,
    generate: joined,
    maxRepairs: 2,
    replyMs: 60_000,
    signal: host.closing,
    ...rest,
  });
  const bound = { operations: Object.keys(blueprint.operations), scopes: SCOPES };
  const within = (keys) => ({
    ...ID,
    now: clock.now().toISOString(),
    scope: Object.fromEntries(keys.map((key) => [key, SCOPES[key]])),
  });
  const to = (name) => ({ ...within(blueprint.spaces[name].scope), space: name });
  const request = (name, text, more = {}) => ({
    ...to(name),
    space_model: blueprint.spaces[name].model,
    operation: "create",
    record_type: "note",
    schema_version: "1.0.0",
    content: { text },
    provenance: { by: text },
    ...more,
  });
  const write = (name, text, more = {}) => lifecycle.write(request(name, text, more), bound);
  const records = async (name) =>
    (await runtime.read({ ...to(name), mode: "chronological", annals_operation: "test" })).records;
  return {
    annals,
    store,
    clock,
    runtime,
    lifecycle,
    bound,
    request,
    write,
    records,
    texts: async (name) => (await records(name)).map(({ content }) => content.text),
    /** Writes each word, and gives the status of each operation that ran. */
    say: async (name, words) => {
      const results = [];
      for (const word of words.split(" ")) results.push(...(await write(name, word)).operations);
      return results.map(({ status }) => status);
    },
    runDue: async () => (await lifecycle.runDue(bound)).map(({ status }) => status),
    run: (operation = "op") => lifecycle.run(operation, bound),
    state: async (operation = "op") => {
      const keys = scopeKeysOf(blueprint, blueprint.operations[operation]);
      return (await runtime.loadOperationState({ ...within(keys), operation })).state;
    },
  };
}

export async function open(blueprint, options = {}) {
  const host = await hostOf(blueprint, options);
  onTestFinished(() => host.annals.close());
  return host;
}
