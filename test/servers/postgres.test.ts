import { describe, expect, it } from "vitest";
import { serverStore } from "../../src/servers.ts";
import { storeContract } from "../../src/testing/index.ts";
import { newPostgres } from "./support/stores.ts";

describe.each([
  ["Postgres", {}],
  ["Postgres, partitioned by stream", { partitions: 3 }],
])("the store on %s", (_, layout) => {
  const checks = storeContract(async () => {
    const url = await newPostgres(layout);
    return () => serverStore(url);
  });
  for (const { name, run } of checks) it(name, () => expect(run()).resolves.toBeUndefined());
});
