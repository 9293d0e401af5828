/** Runs the packages in PATH/memory/* and PATH/knowledge/*, and loads the workspace in PATH/workspace. */
import { createHash } from "node:crypto";
import { cp, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadBlueprint } from "../../src/adapters/agentpm/blueprints/index.ts";
import {
  type KnowledgePackage,
  loadKnowledge,
} from "../../src/adapters/agentpm/knowledge/index.ts";
import { type EmbeddingProvider, type Generate, openWorkspace } from "../../src/agentpm.ts";
import type { PackageKnowledge } from "../../src/agentpm.ts";
import { messageOf } from "../../src/domain/errors.ts";
import { simulatedClock } from "../../src/testing/simulated-clock.ts";
import { contentFor } from "./agentpm-content.ts";
import { type Check, insist, MemoryTrial } from "./agentpm-memory.ts";

/** The owner of AgentPM's example packages, which their manifests do not name. */
const OWNER = "zack";

/** What the first axis should find, where that is known. */
const EXPECTED: Record<string, string> = {
  "@zack/devwork-maintainer-guide": "chunk_priority_signals 0.9640, chunk_triage_sequence 0.9227",
};

const SPACE = { provider: "hashes", model: "sha256", dimensions: 32, normalized: true };

/** It exercises semantic reads, and knows nothing of meaning. */
const hashes: EmbeddingProvider = {
  initialize: async () => ({ embedding_spaces: [SPACE] }),
  async embed({ text }) {
    const bytes = [...createHash("sha256").update(text).digest()];
    return bytes.map((byte) => byte / Math.hypot(...bytes));
  },
};

const generate: Generate = async ({ schema, sources }) =>
  contentFor(schema, `made from ${sources.length}`);

export async function evaluateAgentPm(path: string): Promise<void> {
  const root = await mkdtemp(join(tmpdir(), "annals-agentpm-"));
  const tally = { passed: 0, failed: 0 };
  const check: Check = async (what, step) => {
    const [status, found] = await step().then(
      (detail) => ["passed", detail] as const,
      (error: unknown) => ["failed", messageOf(error)] as const,
    );
    tally[status]++;
    console.log(`  ${status}  ${what}: ${found}`);
  };
  try {
    await runPackages(path, root, check);
    await loadWorkspace(join(path, "workspace"), root, check);
  } finally {
    await rm(root, { recursive: true, force: true });
  }
  console.log(`${tally.passed} passed, ${tally.failed} failed`);
  if (tally.failed > 0) process.exitCode = 1;
}

async function install(path: string, root: string, kind: string) {
  const installed: { name: string; folder: string }[] = [];
  for (const entry of await readdir(join(path, kind)).catch(() => [])) {
    const source = join(path, kind, entry);
    const { name, version } = JSON.parse(await readFile(join(source, "agent.json"), "utf8"));
    const folder = join(root, ".agentpm", kind, OWNER, name, version);
    await cp(source, folder, { recursive: true });
    installed.push({ name: `@${OWNER}/${name}`, folder });
  }
  return installed;
}

async function runPackages(path: string, root: string, check: Check): Promise<void> {
  const memory = await install(path, root, "memory");
  const knowledge = await install(path, root, "knowledge");
  insist(memory.length + knowledge.length > 0, `${path} has no packages in memory/ or knowledge/.`);
  const clock = simulatedClock();
  const semantic = { embedding_provider: "hashes", model: "sha256", dimensions: SPACE.dimensions };
  const config = { version: 1, memory: { local: { semantic } } };
  const providers = { embeddings: { hashes } };
  const workspace = await openWorkspace({ root, config, clock, generate, providers });

  async function verified<T>(name: string, loading: () => Promise<T>): Promise<T | undefined> {
    let loaded: T | undefined;
    console.log(name);
    await check("hashes", async () => {
      loaded = await loading();
      return "verified";
    });
    return loaded;
  }
  try {
    for (const { name, folder } of memory) {
      const blueprint = await verified(name, () => loadBlueprint(folder, name));
      if (blueprint) await new MemoryTrial(workspace, blueprint, clock).run(check);
    }
    const phase = await workspace.phase(undefined, { runDue: false });
    for (const { name, folder } of knowledge) {
      const loaded = await verified(name, () => loadKnowledge(folder, name));
      if (loaded) await check(loaded.bound.mode, () => retrieve(phase.knowledge(name), loaded));
    }
    console.log("The store");
    await check("audit", async () => {
      const { ok, events, problems } = await (await workspace.annals()).audit();
      insist(ok, JSON.stringify(problems[0]));
      return `${events} events`;
    });
  } finally {
    await workspace.close();
  }
}

async function retrieve(handle: PackageKnowledge, { bound, documents }: KnowledgePackage) {
  if (documents) {
    const texts = await Promise.all(documents.paths.map((path) => handle.document(path)));
    return `${texts.length} documents, ${Buffer.byteLength(texts.join(""))} bytes`;
  }
  const axis = Array.from({ length: bound.embedding!.dimensions }, (_, at) => Number(at === 0));
  const { results } = await handle.query(axis);
  const found = results.map(({ chunk_id, score }) => `${chunk_id} ${score.toFixed(4)}`).join(", ");
  insist(found === (EXPECTED[bound.name] ?? found), `found ${found}`);
  return `the first axis finds ${found}`;
}

/** Its other configs are only read, because they name programs that are not here. */
async function loadWorkspace(source: string, root: string, check: Check): Promise<void> {
  const files = await readdir(source).catch(() => []);
  if (files.length === 0) return;
  console.log("The workspace");
  await cp(source, root, { recursive: true });
  await check("preflight", async () => {
    const workspace = await openWorkspace({ root, config: { version: 1 }, generate });
    try {
      const { missingScopes } = await workspace.preflight();
      const scopes = Object.fromEntries(missingScopes.map(({ key }) => [key, "someone"]));
      const { ok, packages } = await workspace.preflight({ scopes });
      insist(ok, JSON.stringify(packages));
      return packages
        .map(
          (one) => `${one.name}: ${one.spaces.length} spaces, ${one.operations.length} operations`,
        )
        .join("; ");
    } finally {
      await workspace.close();
    }
  });
  for (const file of files.filter((name) => name.endsWith("agentpm.harness.json"))) {
    await check(file, async () => {
      await (await openWorkspace({ root, config: join(root, file) })).close();
      return "read";
    });
  }
}
