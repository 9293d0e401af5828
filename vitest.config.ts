import { defineConfig } from "vitest/config";

const minutes = (count: number) => ({ testTimeout: count * 60_000, hookTimeout: count * 60_000 });

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "quick",
          include: ["test/**/*.test.ts", "property-tests/**/*.test.ts"],
          exclude: ["test/full/**", "test/browser/**"],
          ...minutes(2),
        },
      },
      // Needs the real model, Deno or the package registry.
      { test: { name: "full", include: ["test/full/**/*.test.ts"], ...minutes(8) } },
      // Needs Chromium.
      { test: { name: "browser", include: ["test/browser/**/*.test.ts"], ...minutes(4) } },
    ],
  },
});
