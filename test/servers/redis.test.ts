import { describe, expect, it } from "vitest";
import { serverStore } from "../../src/servers.ts";
import { storeContract } from "../../src/testing/index.ts";
import { newRedis } from "./support/stores.ts";

describe("the store on Redis", () => {
  const checks = storeContract(async () => {
    const url = await newRedis();
    return () => serverStore(url);
  });
  for (const { name, run } of checks) it(name, () => expect(run()).resolves.toBeUndefined());
});
