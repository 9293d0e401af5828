/** The suite's own Blueprint. Each space needs as little of a runtime as its checks allow. */
import type { JsonObject, RetrievalMode, SpaceModel } from "../../domain/ports/memory-runtime.ts";
import type { Operation, Space, Trigger } from "../../domain/records/blueprint.ts";

export const NAME = "conformance";
export const PACKAGE = `@annals/${NAME}`;
export const VERSIONS = ["1.0.0", "1.0.1"] as const;
export const SCHEMA_VERSION = "2.1.0";
export const TTL_SECONDS = 3600;

const transient = { type: "string", "x-agentpm-persist": false };
const object = (properties: JsonObject, more: JsonObject = {}) => ({
  type: "object",
  properties,
  ...more,
});
const dialect = { $schema: "https://json-schema.org/draft/2020-12/schema" };

export const SCHEMAS = {
  note: object(
    {
      text: { type: "string" },
      password: transient,
      login: { $ref: "#/$defs/login" },
      visits: { type: "array", items: { $ref: "#/$defs/login" } },
    },
    { ...dialect, required: ["text"], $defs: { login: object({ token: transient }) } },
  ),
  task: object({ text: { type: "string" } }, { ...dialect, required: ["text"] }),
};

const space = (model: SpaceModel, modes: RetrievalMode[], more: Partial<Space> = {}): Space => ({
  description: `A ${model} to check.`,
  model,
  record_types: ["note", "task"],
  scope: ["user"],
  retrieval: { modes: ["key", ...modes] },
  ...more,
});

const expiring = (on_expire: "delete" | "archive") => ({ retention: { ttl: "PT1H", on_expire } });

export const SPACES = {
  profile: space("document", []),
  card: space("document", [], expiring("archive")),
  notes: space("collection", ["filter", "chronological", "full_text"]),
  ideas: space("collection", ["filter", "semantic"], { record_types: ["note"] }),
  drafts: space("collection", ["filter"], expiring("delete")),
  tray: space("collection", [], { capacity: { max_records: 2 } }),
  slot: space("collection", [], { capacity: { max_records: 1 }, ...expiring("delete") }),
  turns: space("sequence", ["chronological"], { scope: ["user", "chat"] }),
  journal: space("sequence", ["chronological"], { constraints: { append_only: true } }),
};
export type SpaceName = keyof typeof SPACES;

const consolidate = (from: SpaceName, to: SpaceName, trigger: Trigger): Operation => ({
  type: "consolidate",
  description: `Turns ${from} into ${to}.`,
  trigger,
  inputs: [{ space: from, record_type: "note" }],
  output: { space: to, record_type: "note" },
  source_handling: "delete_after_success",
  preserve_provenance: false,
});

export const OPERATIONS = {
  digest: consolidate("turns", "notes", { type: "record_count", space: "turns", threshold: 2 }),
  relieve: consolidate("tray", "notes", { type: "capacity", space: "tray" }),
  condense: consolidate("journal", "notes", { type: "external" }),
  fill: consolidate("notes", "slot", { type: "external" }),
  publish: consolidate("drafts", "notes", { type: "external" }),
};
export type OperationName = keyof typeof OPERATIONS;

export const schemaPath = (type: string): string => `schemas/${type}.schema.json`;

export const MEMORY = {
  scopes: { user: { description: "A person." }, chat: { description: "A conversation." } },
  record_types: Object.fromEntries(
    Object.keys(SCHEMAS).map((type) => [
      type,
      { version: SCHEMA_VERSION, description: `A ${type}.`, schema: schemaPath(type) },
    ]),
  ),
  spaces: SPACES,
  operations: OPERATIONS,
};
