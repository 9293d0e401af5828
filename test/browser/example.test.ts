import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { inProject, launch, openTab } from "./harness.ts";
import { modelFolder } from "./model.ts";
import { buildApp, createApp, serveApp } from "./vite-app.ts";

async function openExample() {
  const app = await mkdtemp(join(tmpdir(), "annals-example-"));
  onTestFinished(() => rm(app, { recursive: true, force: true }));
  await createApp(app, "");
  const filter = (path) => !["node_modules", "dist"].includes(basename(path));
  await cp(inProject("examples/browser"), app, { recursive: true, filter });
  await buildApp(app);
  const [server, browser, model] = await Promise.all([
    serveApp(app, "preview"),
    launch(),
    modelFolder(),
  ]);
  onTestFinished(() => browser.close().then(() => server.close()));

  const context = await browser.newContext();
  context.setDefaultTimeout(90_000);
  // Nothing leaves the machine: the model's files are answered from its folder.
  await context.route(/^https?:\/\/(?!127\.0\.0\.1:)/, (route) => {
    const file = /\/resolve\/[^/]+\/(.+)/.exec(route.request().url())?.[1];
    const headers = { "access-control-allow-origin": "*" };
    return file ? route.fulfill({ path: join(model, file), headers }) : route.abort();
  });
  return openTab(context, server.url);
}

it("learns from the chat, shows it in the panel, and recalls it after a reload", async () => {
  const tab = await openExample();
  const say = async (text) => {
    await tab.getByRole("textbox", { name: "Message" }).fill(text);
    await tab.getByRole("button", { name: "Send" }).click();
  };

  await say("I am allergic to peanuts.");
  expect(await tab.locator("#chat .saved").textContent()).toMatch(/^Saved.*peanuts/);
  await tab.getByRole("listbox").getByText("peanuts").waitFor();
  // The first turn after a reload does not wait for the model, and so rests on the profile.
  await tab.getByRole("tab", { name: "Profile" }).click();
  await tab.locator("annals-profile").getByText("peanuts").first().waitFor();

  await tab.reload();
  await say("What should I cook tonight?");
  expect(await tab.locator("#chat .context").textContent()).toMatch(
    /^A model would be told[^]*peanuts/,
  );

  // No word of this is in the memory, so only the real model finds it.
  await tab.getByRole("searchbox").fill("Which foods make me ill?");
  await tab.getByRole("listbox", { name: "Search results" }).getByText("peanuts").first().waitFor();
  expect(await tab.locator("#chat .problem").count()).toBe(0);
  expect(tab.errors).toEqual([]);
});
