/** Writes AgentPM packages as their build commands would. The hashing is apart from the loader's on purpose. */
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

type Bytes = string | Uint8Array;

export const sha = (bytes: Bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;

const aggregate = (entries: [string, Bytes][]) =>
  sha(
    Buffer.concat(
      entries.flatMap(([name, bytes]) => [
        Buffer.from(`${name}\0`),
        Buffer.from(bytes),
        Buffer.of(255),
      ]),
    ),
  );

const byBytes = (a: string, b: string) => Buffer.compare(Buffer.from(a), Buffer.from(b));

function compact(value): string {
  if (Array.isArray(value)) return `[${value.map(compact).join()}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined);
  const members = keys.toSorted(byBytes).map((k) => `${JSON.stringify(k)}:${compact(value[k])}`);
  return `{${members.join()}}`;
}

const pretty = (value) => `${JSON.stringify(JSON.parse(compact(value)), null, 2)}\n`;

export function writeFile<T extends Bytes>(root: string, path: string, bytes: T): T {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), bytes);
  return bytes;
}

/** `schemas` are by path. Returns `root`. */
function writeBlueprint(root: string, manifest, schemas: Record<string, unknown>): string {
  const { spaces, record_types: types } = manifest.memory;
  const paths = Object.keys(schemas).toSorted(byBytes);
  const sources = paths.map((path): [string, string] => [
    path,
    writeFile(root, path, `${JSON.stringify(schemas[path], null, 2)}\n`),
  ]);
  const contracts = Object.keys(spaces)
    .toSorted(byBytes)
    .flatMap((space) =>
      spaces[space].record_types.toSorted(byBytes).map((record_type: string) => {
        const { version, schema } = types[record_type] ?? {};
        const path = `memory/contracts/${space}.${record_type}.schema.json`;
        const source = schemas[schema];
        const content = typeof source === "object" ? { $id: "content", ...source } : source;
        const properties = {
          content,
          space: { const: space },
          record_type: { const: record_type },
        };
        const text = writeFile(root, path, pretty({ type: "object", properties }));
        const { model } = spaces[space];
        const entry = { space, record_type, schema_version: version, model, source_schema: schema };
        return { text, entry: { ...entry, path, sha256: sha(text) } };
      }),
    );
  const index = pretty({
    type: "agentpm-memory-contract-index",
    format_version: 1,
    contracts: contracts.map(({ entry }) => entry),
  });
  const build = {
    type: "agentpm-memory-contracts",
    format_version: 1,
    built_at: "2026-01-01T00:00:00Z",
    agentpm_version: "0.1.0",
    manifest_path: "agent.json",
    contract_count: contracts.length,
    source_schemas: sources.map(([path, text]) => ({ path, sha256: sha(text) })),
    source_manifest_hash: sha(writeFile(root, "agent.json", JSON.stringify(manifest, null, 2))),
    source_schemas_hash: aggregate(sources),
    source_contract_inputs_hash: aggregate([
      ["memory", compact(manifest.memory)],
      ...paths.map((path): [string, string] => [path, compact(schemas[path])]),
    ]),
    contracts_index_hash: sha(writeFile(root, "memory/contracts/index.json", index)),
    contracts_hash: aggregate(contracts.map(({ entry, text }) => [entry.path, text])),
  };
  writeFile(root, "memory/build.json", pretty(build));
  return root;
}

interface KnowledgeBasics {
  /** As `@owner/name`. */
  name: string;
  version: string;
  retrieval?: object;
}

export interface ContextFixture extends KnowledgeBasics {
  /** By path. */
  documents: Record<string, Bytes>;
}

export interface VectorFixture extends KnowledgeBasics {
  embedding: {
    provider: string;
    model: string;
    dimensions: number;
    normalized: boolean;
    metric?: string;
  };
  /** Or the whole text of the file, as may `chunks` be. */
  sources: object[] | Bytes;
  chunks: object[] | Bytes;
  vectors: number[][];
}

/** Returns `root`. */
export function writeKnowledge(root: string, fixture: ContextFixture | VectorFixture): string {
  const built = "documents" in fixture ? writeContext(root, fixture) : writeVectors(root, fixture);
  const manifest = {
    kind: "knowledge",
    name: fixture.name.split("/")[1],
    version: fixture.version,
    description: "What a gardener should know.",
    knowledge: { ...built, retrieval: fixture.retrieval },
  };
  writeFile(root, "agent.json", pretty(manifest));
  return root;
}

function writeContext(root: string, fixture: ContextFixture) {
  const files = Object.entries(fixture.documents);
  const documents = files.map(([path, text]) => ({
    path,
    content_type: "text/markdown",
    bytes: Buffer.byteLength(text),
    sha256: sha(writeFile(root, path, text)),
  }));
  const context = {
    document_count: files.length,
    total_bytes: documents.reduce((sum, { bytes }) => sum + bytes, 0),
    content_hash: aggregate(files),
  };
  return { mode: "context", documents, context };
}

const linesOf = (rows: object[] | Bytes) =>
  Array.isArray(rows) ? rows.map((row) => `${JSON.stringify(row)}\n`).join("") : rows;

const countLines = (text: Bytes) =>
  Buffer.from(text)
    .toString()
    .match(/^.*\S.*$/gm)?.length ?? 0;

function writeVectors(root: string, fixture: VectorFixture) {
  const [chunks_path, sources_path] = ["knowledge/chunks.jsonl", "knowledge/sources.jsonl"];
  const [vectors_path, indexPath] = ["knowledge/embeddings/main.f32", "knowledge/indexes/main"];
  const chunks = writeFile(root, chunks_path, linesOf(fixture.chunks));
  const sources = writeFile(root, sources_path, linesOf(fixture.sources));
  const floats = fixture.vectors.flat();
  const vectors = Buffer.alloc(floats.length * 4);
  floats.forEach((value, index) => vectors.writeFloatLE(value, index * 4));
  const vectors_hash = sha(writeFile(root, vectors_path, vectors));
  const content_hash = aggregate([
    ["chunks", chunks],
    ["sources", sources],
  ]);
  const [chunk_count, source_count] = [countLines(chunks), countLines(sources)];
  const corpus = { chunks_path, sources_path, chunk_count, source_count };
  const { provider, model, ...shape } = { metric: "cosine", ...fixture.embedding };
  const stored = { ...shape, vectors_path, vector_count: chunk_count };
  const index = { type: "agentpm-local", embedding_id: "main" };
  const metadata = {
    ...index,
    ...corpus,
    ...stored,
    format_version: 1,
    algorithm: "exact",
    built_at: "2026-01-01T00:00:00Z",
    agentpm_version: "0.1.0",
    source_chunks_hash: sha(chunks),
    source_sources_hash: sha(sources),
    source_vectors_hash: vectors_hash,
    source_corpus_hash: content_hash,
  };
  writeFile(root, `${indexPath}/metadata.json`, pretty(metadata));
  return {
    mode: "vector",
    corpus: { ...corpus, content_hash },
    embedding: { id: "main", provider, model, ...stored, vectors_hash },
    indexes: [{ ...index, id: "main", path: indexPath }],
  };
}

export interface BlueprintFixture {
  /** As `@owner/name`. */
  name: string;
  version: string;
  manifest;
  schemas: Record<string, unknown>;
}

/** Fills in each description, and makes a record type of each schema in `types`. */
export function blueprintFixture(
  name: string,
  parts: { types: Record<string, unknown>; spaces: object; operations?: object; version?: string },
): BlueprintFixture {
  const { types, spaces, operations, version = "1.0.0" } = parts;
  const described = (entries: [string, object][]) =>
    Object.fromEntries(entries.map(([key, one]) => [key, { description: `The ${key}.`, ...one }]));
  const pathOf = (type: string) => `schemas/${type}.schema.json`;
  const memory = {
    scopes: described(Object.values(spaces).flatMap(({ scope }) => scope.map((key) => [key, {}]))),
    record_types: described(
      Object.keys(types).map((type) => [type, { version: "1.0.0", schema: pathOf(type) }]),
    ),
    spaces: described(Object.entries(spaces)),
    ...(operations && { operations: described(Object.entries(operations)) }),
  };
  const description = "What a gardener remembers.";
  return {
    name,
    version,
    manifest: { kind: "memory", name: name.split("/")[1], version, description, memory },
    schemas: Object.fromEntries(Object.entries(types).map(([type, one]) => [pathOf(type), one])),
  };
}

/** Writes it where `agentpm install` would, and returns that folder. */
export function install(
  workspace: string,
  fixture: BlueprintFixture | ContextFixture | VectorFixture,
): string {
  const kind = "manifest" in fixture ? "memory" : "knowledge";
  const root = join(workspace, ".agentpm", kind, fixture.name.slice(1), fixture.version);
  return "manifest" in fixture
    ? writeBlueprint(root, fixture.manifest, fixture.schemas)
    : writeKnowledge(root, fixture);
}

const withText = (others = {}) => ({
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  additionalProperties: false,
  required: ["text"],
  properties: { text: { type: "string", minLength: 1 }, ...others },
});

const NOTE = withText({
  tags: { type: "array", items: { type: "string" } },
  gate_code: { type: "string", "x-agentpm-persist": false, "x-agentpm-sensitivity": "critical" },
  phone: { type: "string", "x-agentpm-shareable": false, "x-agentpm-data-class": "personal" },
});

/** Every model and mode, and no operation. */
export const NOTEBOOK = blueprintFixture("@garden/notebook", {
  types: { note: NOTE, plan: withText() },
  spaces: {
    current: {
      model: "document",
      record_types: ["plan", "note"],
      scope: ["user"],
      retrieval: { modes: ["key"] },
    },
    notes: {
      model: "collection",
      record_types: ["note"],
      scope: ["user"],
      retrieval: { modes: ["key", "filter", "chronological", "full_text", "semantic"] },
      capacity: { max_records: 5 },
      retention: { ttl: "P2W", on_expire: "archive" },
    },
    diary: {
      model: "sequence",
      record_types: ["note"],
      scope: ["user", "plot"],
      retrieval: { modes: ["chronological"] },
      retention: { ttl: "P1DT12H", on_expire: "delete" },
      constraints: { append_only: true },
    },
  },
});

const [VISITS, SEASON, TASKS] = [
  { space: "visits", record_type: "note" },
  { space: "season", record_type: "summary" },
  { space: "tasks", record_type: "note" },
];

/** Every kind of trigger and of operation. */
export const ALLOTMENT = blueprintFixture("@garden/allotment", {
  types: { note: NOTE, summary: withText() },
  spaces: {
    visits: {
      model: "sequence",
      record_types: ["note"],
      scope: ["user", "plot"],
      retrieval: { modes: ["chronological"] },
      retention: { ttl: "P30D", on_expire: "delete" },
      constraints: { append_only: true },
    },
    season: {
      model: "document",
      record_types: ["summary"],
      scope: ["user", "plot"],
      retrieval: { modes: ["key"] },
    },
    tasks: {
      model: "collection",
      record_types: ["note"],
      scope: ["user", "plot"],
      retrieval: { modes: ["key", "filter", "chronological", "full_text"] },
      capacity: { max_records: 3 },
    },
  },
  operations: {
    summarise_visits: {
      type: "consolidate",
      trigger: { type: "record_count", space: "visits", threshold: 3 },
      inputs: [VISITS],
      output: SEASON,
      source_handling: "delete_after_success",
      preserve_provenance: true,
    },
    fold_tasks: {
      type: "consolidate",
      trigger: { type: "capacity", space: "tasks" },
      inputs: [TASKS],
      output: SEASON,
      source_handling: "delete_after_success",
      preserve_provenance: false,
    },
    refresh_season: {
      type: "transform",
      trigger: { type: "interval", every: "P1W" },
      inputs: [SEASON],
      output: SEASON,
      output_mode: "replace_input",
      source_handling: "retain",
      preserve_provenance: true,
    },
    plan_tasks: {
      type: "transform",
      trigger: { type: "external" },
      inputs: [VISITS],
      output: TASKS,
      source_handling: "retain_until_expiration",
      preserve_provenance: true,
    },
    clear_plot: {
      type: "delete",
      trigger: { type: "external" },
      targets: [{ space: "visits" }],
      cascade_derived_records: true,
    },
  },
});

export const HANDBOOK: ContextFixture = {
  name: "@garden/handbook",
  version: "1.0.0",
  documents: {
    "knowledge/docs/watering.md": "# Watering\n\nWater early, at the roots.\n",
    "knowledge/docs/frost.md": "# Frost\n\nCover seedlings below 2 °C.\n",
  },
};

/** `[1, 0, 0]` scores sowing 1, thinning 0.8, compost 0.6 and pruning 0. */
export const ALMANAC: VectorFixture = {
  name: "@garden/almanac",
  version: "1.0.0",
  embedding: { provider: "garden", model: "three-axes", dimensions: 3, normalized: true },
  retrieval: { default_top_k: 3, default_score_threshold: 0.7 },
  sources: [
    { id: "spring", title: "Spring", uri: "file://spring.md", edition: 2 },
    { id: "autumn" },
  ],
  chunks: [
    { id: "compost", source_id: "autumn", text: "Turn the compost monthly." },
    { id: "sowing", source_id: "spring", text: "Sow peas in March.", metadata: { month: 3 } },
    { id: "pruning", source_id: "autumn", text: "Prune currants after leaf fall." },
    { id: "thinning", source_id: "spring", text: "Thin carrots to a thumb's width." },
  ],
  vectors: [
    [0.6, 0, 0.8],
    [1, 0, 0],
    [0, 1, 0],
    [0.8, 0.6, 0],
  ],
};
