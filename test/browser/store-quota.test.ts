import { expect, it } from "vitest";
import { storeBrowser } from "./store-support.ts";

// A browser of its own, because Chromium remembers for a while how much room an origin had.
const browser = storeBrowser();

it("refuses a write when full, loses nothing, still forgets, and goes on once there is room", async () => {
  const { tab } = browser;
  const devtools = await tab.context().newCDPSession(tab);
  const setQuota = (quotaSize) =>
    devtools.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(tab.url()).origin,
      quotaSize,
    });
  await setQuota(7_000_000);

  const full = await tab.evaluate(async () => {
    window.annals = await openAnnals({ store: await openIndexedDbStore("full"), ...QUIET });
    window.ana = annals.scope({ user: "ana" });
    window.secret = await ana.remember("My locker word is zanzibar.");
    await annals.idle();
    let [kept, refusal] = [0, "done"];
    while (refusal === "done" && kept < 500) {
      const messages = [{ id: `${kept}`, role: "tool", content: noise(100_000) }];
      refusal = await outcomeOf(ana.observe({ conversation: "c", messages }));
      if (refusal === "done") kept++;
    }
    return { kept, refusal };
  });
  expect(full.refusal).toBe("store_full");
  expect(full.kept).toBeGreaterThan(0);

  // Below what is in use, so that nothing at all can be written.
  await setQuota(await tab.evaluate(async () => (await navigator.storage.estimate()).usage - 1000));
  const forgotten = await tab.evaluate(async () => ({
    recalled: (await ana.recall("locker")).hits.length,
    erased: (await ana.forget(secret.id)).memories,
    left: await wordsIn("full", ["zanzibar"]),
  }));
  expect(forgotten).toEqual({ recalled: 1, erased: 1, left: [] });

  await setQuota(undefined);
  const after = await tab.evaluate(async () => {
    await ana.remember("There is room again.");
    const { log } = await openIndexedDbStore("full");
    const events = await log.read((await log.streams(ALL))[0], ALL);
    const kept = events.filter(({ body }) => body?.length > 100_000).length;
    return { kept, isSound: (await annals.audit()).ok };
  });
  expect(after).toEqual({ kept: full.kept, isSound: true });
});
