import { onTestFinished } from "vitest";
import { BuiltInMemory } from "../../src/actors/records/built-in.ts";
import { Annals } from "../../src/annals.ts";
import { memoryStore, openAnnals } from "../../src/index.ts";

const ID = { package: "@acme/desk", package_version: "1.0.0" };
const anything = {
  version: "1.0.0",
  description: "",
  schema: {},
  durable: (c) => c,
  shareable: (c) => c,
};
const space = (model, scope, more = {}) => ({
  description: "",
  model,
  scope,
  record_types: ["note"],
  retrieval: { modes: ["key", "filter", "chronological", "full_text", "semantic"] },
  ...more,
});

/** A contract that takes any content, for tests of the store beneath it. */
export const DESK = {
  ...ID,
  description: "",
  scopes: { user: { description: "" }, chat: { description: "" } },
  record_types: { note: anything },
  spaces: {
    card: space("document", ["user"], { retention: { ttl: "P1W", on_expire: "archive" } }),
    notes: space("collection", ["user"], { retention: { ttl: "P1D", on_expire: "delete" } }),
    turns: space("sequence", ["user", "chat"], { capacity: { max_records: 3 } }),
  },
  operations: {
    digest: {
      type: "consolidate",
      description: "",
      trigger: { type: "capacity", space: "turns" },
      inputs: [{ space: "turns", record_type: "note" }],
      output: { space: "card", record_type: "note" },
      source_handling: "delete_after_success",
      preserve_provenance: true,
    },
  },
};

export const day = (n) => new Date(Date.UTC(2026, 0, n)).toISOString();

/** A request to a space, in Ana's scope on the first day unless `more` says otherwise. */
export const to = (name, more = {}) => ({
  ...ID,
  now: day(1),
  space: name,
  space_model: DESK.spaces[name].model,
  scope: name === "turns" ? { user: "ana", chat: "c1" } : { user: "ana" },
  record_type: "note",
  schema_version: "1.0.0",
  provenance: {},
  ...more,
});

export async function openDesk(store = memoryStore(), options = {}) {
  const annals = await openAnnals({ store, embedder: false });
  onTestFinished(() => annals.close());
  const memory = new BuiltInMemory({
    ...Annals.hostOf(annals),
    blueprintOf: async () => DESK,
    ...options,
  });
  await memory.initialize([ID]);
  const create = async (name, text, more = {}) =>
    (await memory.write(to(name, { operation: "create", content: { text }, ...more }))).record;
  const texts = async (name, more = {}) =>
    (await memory.read(to(name, { mode: "chronological", ...more }))).records.map(
      ({ content }) => content.text,
    );
  return { annals, memory, create, texts };
}
