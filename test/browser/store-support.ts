import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchOptions, openTab, servePage } from "./harness.ts";

/** A browser with a profile on disk, since a private one keeps IndexedDB in memory. */
export function storeBrowser() {
  let profile, page, context;
  const browser = { tab: undefined, openTab: () => openTab(context, page.url) };
  beforeAll(async () => {
    profile = await mkdtemp(join(tmpdir(), "annals-profile-"));
    [context, page] = await Promise.all([
      chromium.launchPersistentContext(profile, launchOptions()),
      servePage(`export * from "./test/browser/store-page.ts";`),
    ]);
    browser.tab = await browser.openTab();
  });
  afterEach(() => expect(browser.tab.errors.splice(0)).toEqual([]));
  afterAll(async () => {
    await Promise.all([context?.close(), page?.close()]);
    await rm(profile, { recursive: true, force: true, maxRetries: 3 });
  });
  return browser;
}
