// Loads nothing of the engine.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export { inProject } from "../scripts/project.js";

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "annals-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
