import { resolve } from "node:path";
import type { Blueprint, RecordType } from "../../../domain/records/blueprint.ts";
import { fileError } from "../files/errors.ts";
import { MANIFEST_PATH, readManifest } from "../files/manifest.ts";
import { contentRules } from "./content.ts";
import { checkGenerated, type JsonFile, readWhole } from "./generated.ts";
import { Manifest } from "./manifest.ts";
import { faultsOf } from "./rules.ts";

/** Reads the Memory Blueprint `@owner/name` from its folder, or rejects with `package_invalid`. */
export async function loadBlueprint(root: string, name: string): Promise<Blueprint> {
  const { manifest, ...manifestFile } = await readManifest(root, name, "memory", Manifest);
  const { memory } = manifest;
  for (const [field, problem] of faultsOf(memory))
    throw fileError({ root, path: MANIFEST_PATH }, ["memory", ...field], problem);

  const schemas = new Map<string, JsonFile>();
  const types: Record<string, RecordType> = {};
  for (const [type, { schema: path, ...declared }] of Object.entries(memory.record_types)) {
    if (!schemas.has(path)) schemas.set(path, await readWhole(root, path));
    const schema = schemas.get(path)!.json;
    types[type] = { ...declared, schema, ...contentRules({ root, path }, schema) };
  }
  await checkGenerated({ root, memory, manifest: manifestFile, schemas });

  return {
    package: name,
    package_version: manifest.version,
    description: manifest.description,
    root: resolve(root),
    scopes: memory.scopes,
    record_types: types,
    spaces: memory.spaces,
    operations: memory.operations ?? {},
  };
}
