/** A package's contract, read from its folder alone. */
import { basename, dirname, resolve } from "node:path";
import * as Schema from "effect/Schema";
import { isMissingFile, readJsonFile } from "../adapters/agentpm/files.ts";
import { readWorkspace } from "../adapters/agentpm/workspace/index.ts";
import { AnnalsError } from "../domain/errors.ts";
import { loadInstalled, type Reader } from "./catalogue.ts";

const Named = Schema.Struct({ name: Schema.String });

/** `target` is `@owner/name`, or else the path of a package's folder or manifest. */
export async function inspect<Package>(
  reader: Reader<Package>,
  target: string,
  { root = ".", config }: { root?: string | undefined; config?: string | undefined },
): Promise<Package> {
  if (target.startsWith("@"))
    return loadInstalled(await readWorkspace(root, config), reader, target);
  const folder = resolve(basename(target) === "agent.json" ? dirname(target) : target);
  const { name } = await readJsonFile(folder, "agent.json", Named, {
    unknownFields: "ignore",
  }).catch((error: unknown) => {
    if (!isMissingFile(error)) throw error;
    const message = `There is no agent.json in ${folder}. Give a package's folder, or its name as @owner/name.`;
    throw new AnnalsError("invalid_input", message);
  });
  // A manifest does not name its owner, and only an installed package's path does.
  const [, owner = "local"] = /[/\\]\.agentpm[/\\]\w+[/\\]([^/\\]+)[/\\]/.exec(folder) ?? [];
  return reader.load(folder, `@${owner}/${name}`);
}
