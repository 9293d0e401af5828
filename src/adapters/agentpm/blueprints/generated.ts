/** Checks that what `agentpm memory build` wrote still belongs to the manifest and its schemas. */
import { readdir } from "node:fs/promises";
import * as Schema from "effect/Schema";
import { Array as List, Literal, Struct } from "effect/Schema";
import type { Json, JsonObject } from "../../../domain/ports/memory-runtime.ts";
import { canonical } from "../../../domain/records/encodings.ts";
import { compareText } from "../../../domain/text.ts";
import { Count } from "../../../domain/wire/shapes.ts";
import { decodeJson, parseJson, readBytes, readJsonFile, resolveInside, textOf } from "../files.ts";
import { fileError, unreadable } from "../files/errors.ts";
import { aggregateOf, checkRecorded, hashOfBytes, REINSTALL } from "../files/hashes.ts";
import { Hash, MANIFEST_PATH, Path } from "../files/manifest.ts";
import type { Memory } from "./manifest.ts";
import { isObject } from "./schema-graph.ts";
import { upstreamCanonical } from "./upstream-json.ts";

const BUILD = "memory/build.json";
const CONTRACTS = "memory/contracts";
const INDEX = `${CONTRACTS}/index.json`;

const Build = Struct({
  type: Literal("agentpm-memory-contracts"),
  format_version: Literal(1),
  built_at: Schema.String,
  agentpm_version: Schema.String,
  manifest_path: Literal(MANIFEST_PATH),
  contract_count: Count,
  source_schemas: List(Struct({ path: Path, sha256: Hash })),
  source_manifest_hash: Hash,
  source_schemas_hash: Hash,
  source_contract_inputs_hash: Hash,
  contracts_index_hash: Hash,
  contracts_hash: Hash,
});

const Index = Struct({
  type: Literal("agentpm-memory-contract-index"),
  format_version: Literal(1),
  contracts: List(
    Struct({
      space: Schema.String,
      record_type: Schema.String,
      schema_version: Schema.String,
      model: Schema.String,
      source_schema: Path,
      path: Path,
      sha256: Hash,
    }),
  ),
});

export interface JsonFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly text: string;
  readonly json: Json;
}

export async function readWhole(root: string, path: string): Promise<JsonFile> {
  const bytes = await readBytes(root, path);
  const text = textOf({ root, path }, bytes);
  return { path, bytes, text, json: parseJson({ root, path }, text) };
}

interface Sources {
  readonly root: string;
  readonly memory: Memory;
  readonly manifest: Pick<JsonFile, "bytes" | "text">;
  readonly schemas: ReadonlyMap<string, JsonFile>;
}

const sortedByPath = (files: Iterable<JsonFile>) =>
  [...files].toSorted((a, b) => compareText(a.path, b.path));

const hashOfFiles = (files: Iterable<JsonFile>) =>
  aggregateOf(sortedByPath(files).map(({ path, bytes }) => [path, bytes]));

export async function checkGenerated(sources: Sources): Promise<void> {
  const { root, manifest } = sources;
  const file = { root, path: BUILD };
  const build = await readJsonFile(root, BUILD, Build);
  const check = (field: keyof typeof build, actual: unknown, subject: string) =>
    checkRecorded(file, [field], build[field], actual, subject);

  check("source_manifest_hash", hashOfBytes(manifest.bytes), MANIFEST_PATH);
  const schemas = sortedByPath(sources.schemas.values());
  const listed = build.source_schemas;
  checkRecorded(file, ["source_schemas", "length"], listed.length, schemas.length, MANIFEST_PATH);
  for (const [index, { path, bytes }] of schemas.entries()) {
    const at = ["source_schemas", index];
    checkRecorded(file, [...at, "path"], listed[index]!.path, path, MANIFEST_PATH);
    checkRecorded(file, [...at, "sha256"], listed[index]!.sha256, hashOfBytes(bytes), path);
  }
  check("source_schemas_hash", hashOfFiles(schemas), "the schemas");
  const inputs = aggregateOf([
    ["memory", upstreamCanonical(manifest.text, (whole) => (whole as JsonObject).memory!)],
    ...schemas.map(({ path, text }) => [path, upstreamCanonical(text)] as const),
  ]);
  check("source_contract_inputs_hash", inputs, `${MANIFEST_PATH} and the schemas`);

  const index = await readWhole(root, INDEX);
  check("contracts_index_hash", hashOfBytes(index.bytes), INDEX);
  const contracts = await readContracts(sources, index);
  check("contract_count", contracts.length, INDEX);
  check("contracts_hash", hashOfFiles(contracts), "the contracts");
  await checkNoSurplus(root, [index, ...contracts]);
}

const expectedContracts = ({ spaces, record_types }: Memory) =>
  Object.keys(spaces)
    .toSorted()
    .flatMap((space) =>
      spaces[space]!.record_types.toSorted().map((record_type) => ({
        space,
        record_type,
        schema_version: record_types[record_type]!.version,
        model: spaces[space]!.model,
        source_schema: record_types[record_type]!.schema,
        path: `${CONTRACTS}/${space}.${record_type}.schema.json`,
      })),
    );

async function readContracts({ root, memory, schemas }: Sources, index: JsonFile) {
  const file = { root, path: INDEX };
  const listed = decodeJson(file, index.json, Index).contracts;
  const expected = expectedContracts(memory);
  checkRecorded(file, ["contracts", "length"], listed.length, expected.length, MANIFEST_PATH);
  const contracts: JsonFile[] = [];
  for (const [position, entry] of expected.entries()) {
    const at = ["contracts", position];
    const recorded = listed[position]!;
    for (const field of Object.keys(entry) as (keyof typeof entry)[])
      checkRecorded(file, [...at, field], recorded[field], entry[field], MANIFEST_PATH);
    const contract = await readWhole(root, entry.path);
    checkRecorded(
      file,
      [...at, "sha256"],
      recorded.sha256,
      hashOfBytes(contract.bytes),
      entry.path,
    );
    checkEmbeds(root, contract, schemas.get(entry.source_schema)!);
    contracts.push(contract);
  }
  return contracts;
}

function checkEmbeds(root: string, { path, json }: JsonFile, source: JsonFile): void {
  const embedded = isObject(json) && isObject(json.properties) ? json.properties.content : null;
  const expected = isObject(source.json) ? { $id: "content", ...source.json } : source.json;
  if (canonical(embedded ?? null) === canonical(expected)) return;
  const problem = `differs from ${source.path}. ${REINSTALL}`;
  throw fileError({ root, path }, ["properties", "content"], problem);
}

async function checkNoSurplus(root: string, generated: readonly JsonFile[]): Promise<void> {
  const known = new Set(generated.map(({ path }) => path));
  const names = await readdir(await resolveInside(root, CONTRACTS)).catch((cause: unknown) => {
    throw unreadable({ root, path: CONTRACTS }, cause);
  });
  const path = names.map((name) => `${CONTRACTS}/${name}`).find((one) => !known.has(one));
  if (path) throw fileError({ root, path }, [], "was not generated from this manifest. Remove it.");
}
