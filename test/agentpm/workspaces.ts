/** Workspaces on disk, and providers to route their packages to. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Generate, openWorkspace, type WorkspaceOptions } from "../../src/agentpm.ts";
import { inProject, scratchFolder } from "../files.ts";
import { install, sha, writeFile } from "./packages.ts";

export const SCOPES = { user: "ana", plot: "north" };

/** `files` are JSON values by path. */
export async function workspaceWith(
  packages: Parameters<typeof install>[1][],
  files: Record<string, unknown> = {},
) {
  const root = await scratchFolder();
  for (const fixture of packages) install(root, fixture);
  for (const [path, json] of Object.entries(files)) writeFile(root, path, JSON.stringify(json));
  return root;
}

export async function opened(root: string, options: WorkspaceOptions = {}) {
  const workspace = await openWorkspace({ root, scopes: SCOPES, store: ":memory:", ...options });
  onTestFinished(() => workspace.close());
  return workspace;
}

export const joinTexts: Generate = async ({ sources }) => ({
  text: sources.map(({ content }) => Object(content).text).join("+"),
});

/** Every path under a folder, with the hash of each file. */
export const snapshotOf = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .map((entry) => {
      const path = join(entry.parentPath, entry.name);
      return entry.isFile() ? `${path} ${sha(readFileSync(path))}` : path;
    })
    .toSorted();

/** A config's entry for stub-provider.mjs, which behaves as `manner` says. */
export const stubProcess = (manner = "sound", more = {}) => ({
  implementation: {
    type: "process",
    command: process.execPath,
    args: [inProject("test/agentpm/stub-provider.mjs"), manner],
    ...more,
  },
});

/** A config that sends one package to the runtime "mine". */
export const routing = (
  kind: "memory" | "knowledge",
  name: string,
  entry: object = { implementation: { type: "host" } },
) => ({
  version: 1,
  [kind]: { runtimes: { mine: entry }, packages: { [name]: { runtime: "mine" } } },
});

/** Stones point along the first axis, and all else along the second. */
export const axes = (space: { provider: string; model: string }) => ({
  initialize: async () => ({ embedding_spaces: [{ ...space, dimensions: 3, normalized: true }] }),
  embed: async ({ text }: { text: string }) => (/stone|rock/.test(text) ? [1, 0, 0] : [0, 1, 0]),
});

/** Bound so that each phase reaches something that the others do not. */
export const AGENT = {
  kind: "agent",
  memory: ["@garden/allotment@1.0.0", { name: "@garden/notebook", version: "1.0.0" }],
  knowledge: ["@garden/handbook@1.0.0"],
  bindings: {
    global: { memory: [{ package: "@garden/allotment", spaces: ["visits"] }] },
    phases: {
      review: {
        memory: [
          {
            package: "@garden/allotment",
            spaces: ["season"],
            operations: ["summarise_visits", "clear_plot"],
          },
        ],
      },
      study: {
        memory: [{ package: "@garden/notebook", spaces: ["current"] }],
        knowledge: ["@garden/handbook"],
      },
    },
  },
};
