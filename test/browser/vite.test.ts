import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { launch, openTab } from "./harness.ts";
import { buildApp, createApp, serveApp } from "./vite-app.ts";

const MAIN = `
import { openAnnals } from "annals";
import { Annals } from "annals/effect";
import "annals/panel";
import * as Effect from "effect/Effect";

window.useEngine = async () => {
  const annals = (window.annals = await openAnnals({ embedder: "/model" }));
  const ana = annals.scope({ user: "ana" });
  await ana.remember("My dog is called Pixel.");
  await ana.observe({ conversation: "c1", messages: [{ role: "user", content: "I am allergic to peanuts." }] });
  await annals.idle();
  const { hits } = await ana.recall("Which foods make her ill?", { only: "memories" });
  const [{ receipts }] = await annals.sql("SELECT count(*)::int AS receipts FROM receipts");

  // These load their code on first use, which is when a dev server finds what it missed.
  const { text } = await ana.context("Pixel", { maxTokens: 200 });
  const imported = await annals.scope({ user: "ben" }).import([await new Response(ana.export()).blob()]);
  const backup = await new Response(annals.backup({ passphrase: "correct horse" })).blob();
  return { recalled: hits[0]?.text, receipts, text, imported: imported.memories, backupBytes: backup.size };
};

window.usePanel = () => {
  const panel = document.createElement("annals-panel");
  document.body.append(Object.assign(panel, { annals, scope: { user: "ana" } }));
};

window.useEffect = () =>
  Effect.gen(function* () {
    const annals = yield* Annals;
    return (yield* annals.scope({ user: "ana" }).recall("Pixel")).hits[0]?.text;
  }).pipe(Effect.provide(Annals.layer({ embedder: false })), Effect.runPromise);
`;

/** What Vite prints when a package is not fit for a browser, or has to be bundled a second time. */
const COMPLAINTS =
  /externalized|new dependencies optimized|reloading|cannot be analyzed|\beval\b|error/i;

let app, browser;

beforeAll(async () => {
  app = await mkdtemp(join(tmpdir(), "annals-vite-"));
  [browser] = await Promise.all([launch(), createApp(app, MAIN)]);
});
afterAll(async () => {
  await browser?.close();
  await rm(app, { recursive: true, force: true });
});

async function expectToWork(command) {
  const server = await serveApp(app, command);
  const context = await browser.newContext();
  onTestFinished(() => context.close().then(() => server.close()));
  const [logged, elsewhere] = [[], []];
  context.on("console", (message) => {
    // Lit says this on every dev server.
    if (message.text().startsWith("Lit is in dev mode")) return;
    if (["error", "warning"].includes(message.type())) logged.push(message.text());
  });
  await context.route(/^https?:\/\/(?!127\.0\.0\.1:)/, (route) => {
    elsewhere.push(route.request().url());
    return route.abort();
  });
  const tab = await openTab(context, server.url);
  expect(tab.errors).toEqual([]);

  // A reload by the dev server would reject these.
  const result = await tab.evaluate(() => useEngine());
  expect(result).toMatchObject({ recalled: expect.stringContaining("peanuts"), imported: 2 });
  expect(result.text).toContain("My dog is called Pixel.");
  expect(result.receipts).toBeGreaterThan(0);
  expect(result.backupBytes).toBeGreaterThan(0);
  await tab.evaluate(() => usePanel());
  await tab.getByText("My dog is called Pixel.").first().waitFor();
  await tab.evaluate(() => (document.querySelector("annals-panel").remove(), annals.close()));
  expect(await tab.evaluate(() => useEffect())).toBe("My dog is called Pixel.");

  expect([...tab.errors, ...logged, ...elsewhere]).toEqual([]);
  expect(server.printed()).not.toMatch(COMPLAINTS);
}

it("works under Vite's dev server", () => expectToWork("dev"));

it("works in Vite's production build", async () => {
  const printed = await buildApp(app);
  expect(printed).not.toMatch(COMPLAINTS);
  await expectToWork("preview");
});
