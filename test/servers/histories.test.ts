import { describe } from "vitest";
import { serverStore } from "../../src/servers.ts";
import { itAgreesWithTheModel } from "./support/histories.ts";
import { newPostgres, newRedis } from "./support/stores.ts";

describe.each([
  ["Postgres", newPostgres],
  ["Redis", newRedis],
])("the engine on %s", (_, newStore) => {
  itAgreesWithTheModel(async () => {
    const url = await newStore();
    return () => serverStore(url);
  }, 6);
});
