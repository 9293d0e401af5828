import { afterAll, beforeAll, expect, it } from "vitest";
import { storeContract } from "../../src/testing/store-contract.ts";
import { launch, openTab, servePage } from "./harness.ts";

const SCRIPT = `
  import { openIndexedDbStore } from "./src/adapters/stores/indexeddb/index.ts";
  import { storeContract } from "./src/testing/store-contract.ts";
  export function stores() {
    const name = crypto.randomUUID();
    return () => openIndexedDbStore(name);
  }
  export const checks = storeContract(stores);
`;

let browser, page, tab;
beforeAll(async () => {
  [browser, page] = await Promise.all([launch(), servePage(SCRIPT)]);
  tab = await openTab(await browser.newContext(), page.url);
});
afterAll(() => Promise.all([browser?.close(), page?.close()]));

it.each(storeContract(undefined).map(({ name }) => name))("%s", async (name) => {
  await tab.evaluate((wanted) => checks.find((check) => check.name === wanted).run(), name);
  expect(tab.errors).toEqual([]);
});
