import { readdirSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { transformSync } from "esbuild";
import type { AnyStateMachine } from "xstate";
import { inProject } from "../project.js";

const CREATION = /\bcreateMachine\(/g;
const DECLARATION = /(?<=^(?:export )?const )\w+Machine\b/gm;
const IMPORTED = /(?<=\bfrom ")[^"]+(?=";$)/gm;

/** Every machine that a file in src creates. */
export async function findMachines(): Promise<AnyStateMachine[]> {
  const paths = readdirSync(inProject("src"), { recursive: true, encoding: "utf8" });
  const sources = paths.filter((path) => path.endsWith(".ts")).toSorted();
  return (await Promise.all(sources.map((path) => machinesIn(inProject("src", path))))).flat();
}

/** Loads a copy of the module, which exports even its private machines, and keeps its guards legible. */
async function machinesIn(path: string): Promise<AnyStateMachine[]> {
  const source = readFileSync(path, "utf8");
  const count = source.match(CREATION)?.length;
  if (!count) return [];
  const names = source.match(DECLARATION) ?? [];
  if (names.length !== count)
    throw new Error(`Declare each machine in ${path} at the top level, as const <name>Machine.`);

  const { code } = transformSync(`${source}\nexport default [${names.join()}];`, { loader: "ts" });
  const copy = code.replaceAll(IMPORTED, (name) =>
    name.startsWith(".") ? new URL(name, pathToFileURL(path)).href : import.meta.resolve(name),
  );
  return (await import(`data:text/javascript,${encodeURIComponent(copy)}`)).default;
}
