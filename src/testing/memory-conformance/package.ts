/** Writes the suite's Blueprint as an installed package, generated files and hashes included. */
import { createHash } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { BoundSpace, Json } from "../../domain/ports/memory-runtime.ts";
import type { Space } from "../../domain/records/blueprint.ts";
import { canonical, hashOf } from "../../domain/records/encodings.ts";
import { compareText } from "../../domain/text.ts";
import * as Blueprint from "./blueprint.ts";

const { MEMORY, NAME, PACKAGE, SCHEMA_VERSION, SCHEMAS, SPACES, schemaPath } = Blueprint;

type File = readonly [path: string, text: string];
type TypeName = keyof typeof SCHEMAS;

const compact = (value: object) => canonical(value as Json);
const pretty = (value: object) => `${JSON.stringify(JSON.parse(compact(value)), null, 2)}\n`;

function aggregate(entries: readonly File[]): string {
  const hash = createHash("sha256");
  for (const [name, text] of entries) hash.update(`${name}\0${text}`).update(Uint8Array.of(0xff));
  return `sha256:${hash.digest("hex")}`;
}

function contractOf(name: string, { model, scope }: Space, type: TypeName): object {
  const [text, time] = [{ type: "string" }, { type: "string", format: "date-time" }];
  const closed = { type: "object", additionalProperties: false };
  const required = {
    id: text,
    record_type: { const: type },
    space: { const: name },
    scope: {
      ...closed,
      properties: Object.fromEntries(scope.map((key) => [key, text])),
      required: scope,
    },
    schema_version: { const: SCHEMA_VERSION },
    created_at: time,
    content: { $id: "content", ...SCHEMAS[type] },
    ...(model === "sequence" && { ordinal: { type: "integer", minimum: 0 } }),
  };
  const optional = { updated_at: time, expires_at: time, provenance: { type: "object" } };
  return { ...closed, properties: { ...required, ...optional }, required: Object.keys(required) };
}

function filesOf(version: string): File[] {
  const description = "The Blueprint of Annals's MemoryRuntime conformance suite.";
  const manifest = pretty({ kind: "memory", name: NAME, version, description, memory: MEMORY });
  const schemasAs = (write: (schema: object) => string) =>
    Object.entries(SCHEMAS).map(([type, schema]): File => [schemaPath(type), write(schema)]);
  const schemas = schemasAs(pretty);

  const contracts = Object.entries(SPACES)
    .toSorted(([a], [b]) => compareText(a, b))
    .flatMap(([name, space]) =>
      space.record_types.map((type) => {
        const text = pretty(contractOf(name, space, type as TypeName));
        const entry = {
          space: name,
          record_type: type,
          schema_version: SCHEMA_VERSION,
          model: space.model,
          source_schema: schemaPath(type),
          path: `memory/contracts/${name}.${type}.schema.json`,
          sha256: hashOf(text),
        };
        return { entry, file: [entry.path, text] as const };
      }),
    );
  const index = pretty({
    type: "agentpm-memory-contract-index",
    format_version: 1,
    contracts: contracts.map(({ entry }) => entry),
  });
  const build = pretty({
    type: "agentpm-memory-contracts",
    format_version: 1,
    built_at: "2026-01-01T00:00:00Z",
    agentpm_version: "0.0.0",
    manifest_path: "agent.json",
    contract_count: contracts.length,
    source_schemas: schemas.map(([path, text]) => ({ path, sha256: hashOf(text) })),
    source_manifest_hash: hashOf(manifest),
    source_schemas_hash: aggregate(schemas),
    source_contract_inputs_hash: aggregate([["memory", compact(MEMORY)], ...schemasAs(compact)]),
    contracts_index_hash: hashOf(index),
    contracts_hash: aggregate(contracts.map(({ file }) => file)),
  });
  return [
    ["agent.json", manifest],
    ["memory/build.json", build],
    ["memory/contracts/index.json", index],
    ...schemas,
    ...contracts.map(({ file }) => file),
  ];
}

const boundSpaces = (version: string, root: string): BoundSpace[] =>
  Object.entries(SPACES).map(([name, space]) => ({
    package: PACKAGE,
    package_version: version,
    space: name,
    model: space.model,
    description: space.description,
    root,
    binding_scope: "global",
    scope_keys: space.scope,
    retrieval_modes: space.retrieval.modes,
    ...(space.constraints?.append_only && { append_only: true }),
    record_types: space.record_types.map((type) => ({
      name: type,
      schema_version: SCHEMA_VERSION,
      content_schema: SCHEMAS[type as TypeName],
    })),
  }));

/** Resolves to the spaces of both versions. One is bound twice, as a host does for a phase. */
export async function writePackages(folder: string): Promise<BoundSpace[]> {
  const spaces: BoundSpace[] = [];
  for (const version of Blueprint.VERSIONS) {
    const root = resolve(folder, NAME, version);
    await Promise.all(
      filesOf(version).map(async ([path, text]) => {
        await mkdir(dirname(join(root, path)), { recursive: true });
        await writeFile(join(root, path), text);
      }),
    );
    spaces.push(...boundSpaces(version, root));
  }
  return [...spaces, { ...spaces[0]!, binding_scope: "phase:review" }];
}
