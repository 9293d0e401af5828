import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts", "property-tests/**/*.test.ts"],
    exclude: ["test/full/**"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
