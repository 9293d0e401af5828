import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const minutes = (count: number) => ({ testTimeout: count * 60_000, hookTimeout: count * 60_000 });

/** It replaces modules, so it cannot share a process with other files. */
const PLANTED_BUGS = "property-tests/planted-bugs.test.ts";

export default defineConfig({
  test: {
    maxWorkers: availableParallelism(),
    projects: [
      {
        test: {
          name: "quick",
          include: ["test/**/*.test.ts", "property-tests/**/*.test.ts"],
          exclude: ["test/full/**", "test/browser/**", "test/servers/**", PLANTED_BUGS],
          // Loading the engine afresh for each file would take as long as most files do.
          isolate: false,
          ...minutes(2),
        },
      },
      { test: { name: "quick-mocked", include: [PLANTED_BUGS], ...minutes(2) } },
      // Needs the real model, Deno or the package registry.
      { test: { name: "full", include: ["test/full/**/*.test.ts"], ...minutes(8) } },
      // Needs PostgreSQL with pgvector, and Redis.
      {
        test: {
          name: "servers",
          include: ["test/servers/**/*.test.ts"],
          globalSetup: "test/servers/support/setup.ts",
          isolate: false,
          ...minutes(4),
        },
      },
      // Needs Chromium.
      { test: { name: "browser", include: ["test/browser/**/*.test.ts"], ...minutes(4) } },
    ],
  },
});
