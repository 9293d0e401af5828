import { describe, expect, it } from "vitest";
import { memoryStore } from "../../src/adapters/stores/memory.ts";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { storeContract } from "../../src/testing/store-contract.ts";
import { scratchFolder } from "../engine/support.ts";

const FACTORIES = {
  SQLite() {
    const folder = scratchFolder();
    return () => openSqliteStore(folder);
  },
  "in-memory"() {
    const store = memoryStore();
    return () => store;
  },
};

describe.each(Object.entries(FACTORIES))("the %s store", (_, factory) => {
  for (const { name, run } of storeContract(factory)) {
    it(name, () => expect(run()).resolves.toBeUndefined());
  }
});

it.each([
  ["ignores erasures", { erase: [] }, "erases bodies"],
  ["drops events", { events: [] }, "gives back the head"],
])("the contract fails a store that %s", async (_, change, check) => {
  const checks = storeContract(() => {
    const store = memoryStore();
    const append = (appends) => store.log.append(appends.map((each) => ({ ...each, ...change })));
    return () => ({ ...store, log: { ...store.log, append } });
  });
  await expect(checks.find(({ name }) => name.startsWith(check)).run()).rejects.toThrow(/expected/);
});
