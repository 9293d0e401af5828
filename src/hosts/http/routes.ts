/** Binds the protocol's tables to an engine. */
import { isPlainObject } from "../../domain/values.ts";
import type { Annals, ScopeKeys } from "../../index.ts";
import { requireAffordableBackup } from "./ceilings.ts";
import { malformed } from "./failures.ts";
import type { ServerLimits } from "./limits.ts";
import { type Call, ENGINE_CALLS, enginePath, SCOPE_CALLS, scopePath } from "./protocol.ts";
import type { Fields } from "./requests.ts";

export interface Route extends Call {
  /** How many requests it counts as. */
  readonly cost: number;
  /** Keys that every scope the call touches will hold. `undefined` if it may touch any. */
  confinedTo(fields: Fields): unknown;
  checkFiles?(files: readonly File[], limits: ServerLimits): Promise<void>;
  run(annals: Annals, fields: Fields, files: readonly File[]): unknown;
}

const option = (name: string) => (fields: Fields) =>
  isPlainObject(fields.options) ? fields.options[name] : undefined;

/** The engine's other calls are for a token that reaches the whole store. */
const CONFINEMENTS: Record<string, Route["confinedTo"]> = {
  backup: option("scope"),
  forgetScopes: ({ match }: Fields) => match,
  log: option("scope"),
  scopes: option("match"),
} satisfies { [Name in keyof typeof ENGINE_CALLS]?: unknown };

const SLOWEST_CALLS = new Set(["audit", "backup", "import", "rebuild", "restore"]);
const SWEEPING_CALLS = new Set(["diff", "export", "forgetScopes", "log", "replay", "scopes"]);

function costOf(name: string): number {
  if (SLOWEST_CALLS.has(name)) return 100;
  return SWEEPING_CALLS.has(name) ? 10 : 1;
}

/** The arguments go in unchecked, as from any JavaScript caller: each method checks its own. */
const invoke = (target: object, method: string, values: unknown[]): unknown =>
  Reflect.apply(Reflect.get(target, method) as () => unknown, target, values);

const scopeRoute = (name: string, call: Call): Route => ({
  style: call.style,
  cost: costOf(name),
  fields: ["scope", ...call.fields],
  confinedTo: ({ scope }) => scope ?? {},
  run: (annals, fields, files) =>
    invoke(annals.scope(fields.scope as ScopeKeys), name, [
      ...(call.style === "upload" ? [files] : []),
      ...call.fields.map((field) => fields[field]),
    ]),
});

const engineRoute = (name: string, call: Call): Route => ({
  ...call,
  cost: costOf(name),
  checkFiles: (files, limits) => requireAffordableBackup(soleFile(files), limits),
  confinedTo: (fields) => CONFINEMENTS[name]?.(fields),
  run: (annals, fields, files) =>
    invoke(annals, name, [
      ...(call.style === "upload" ? [soleFile(files)] : []),
      ...call.fields.map((field) => fields[field]),
    ]),
});

function soleFile([file, ...others]: readonly File[]): File {
  if (file && others.length === 0) return file;
  throw malformed("This call takes one file.");
}

export const ROUTES: ReadonlyMap<string, Route> = new Map([
  ...Object.entries(SCOPE_CALLS).map(
    ([name, call]) => [scopePath(name), scopeRoute(name, call)] as const,
  ),
  ...Object.entries(ENGINE_CALLS).map(
    ([name, call]) => [enginePath(name), engineRoute(name, call)] as const,
  ),
]);
