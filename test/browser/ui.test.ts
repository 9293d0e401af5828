import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { commandLine, EXAMPLE_EXPORT } from "../cli/support.ts";
import { startUi } from "../http/ui-process.ts";
import { launch } from "./harness.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser.close());

async function serve(store: string, ...argv: string[]) {
  const ui = await startUi(store, ...argv);
  onTestFinished(() => ui.stop().then(() => {}));
  return ui;
}

/** `faults` gathers uncaught errors and violations of the page's content security policy. */
async function visit(address: string) {
  const tab = await browser.newPage();
  onTestFinished(() => tab.close());
  const faults: string[] = [];
  tab.on("pageerror", (error) => faults.push(error.message));
  await tab.exposeFunction("noteFault", (fault: string) => faults.push(fault));
  await tab.addInitScript(
    'addEventListener("securitypolicyviolation", (event) => noteFault(event.violatedDirective))',
  );
  await tab.goto(address);
  return { tab, faults };
}

const press = (within: Pick<Page, "getByRole">, name: string) =>
  within.getByRole("button", { name, exact: true }).first().click();

const shown = (tab: Page, text: string | RegExp) => tab.getByText(text).first().waitFor();

async function downloaded(tab: Page, button: string) {
  const [download] = await Promise.all([tab.waitForEvent("download"), press(tab, button)]);
  return download.path();
}

it("shows and changes a store, and trades backups with another", async () => {
  const [here, there] = [await commandLine(), await commandLine()];
  await here.json("remember", "Keeps bees", "--no-wait");
  const { url } = await serve(here.store);
  const { tab, faults } = await visit(url.href);
  const dialog = tab.getByRole("dialog");
  await shown(tab, "Keeps bees");
  expect(tab.url()).toBe(`${url.origin}/`);
  await tab.reload();

  await press(tab, "Add memory");
  await dialog.getByLabel("What should be remembered?").fill("Plays the <b>cello</b>");
  await press(dialog, "Save");
  await tab.getByRole("tabpanel").getByText("Plays the <b>cello</b>").click();
  await press(tab, "Edit");
  await dialog.getByLabel("What should be remembered?").fill("Plays the viola");
  await press(dialog, "Save");
  await tab.getByRole("tabpanel").getByText("Plays the viola").waitFor();
  expect(await here.texts()).toEqual(["Plays the viola", "Keeps bees"]);
  await press(tab, "Delete");
  await press(dialog, "Delete");
  await shown(tab, "Memory deleted");
  expect(await here.texts("--status", "all")).toEqual(["Keeps bees"]);

  await here.json("remember", "Rows on Sundays", "--no-wait");
  await shown(tab, "Rows on Sundays");

  await tab.getByRole("tab", { name: "Import and export" }).click();
  const files = ["conversations.json", "memories.json"].map((name) => join(EXAMPLE_EXPORT, name));
  await tab.locator("input[type=file]").setInputFiles(files);
  await shown(tab, "Import finished.");
  expect((await here.json("conversations")).items.length).toBeGreaterThan(0);
  expect(await readFile(await downloaded(tab, "Markdown"), "utf8")).toContain("Keeps bees");

  await press(tab, "Back up");
  for (const field of await dialog.getByLabel("Passphrase").all()) await field.fill("open sesame");
  const elsewhere = there.within({ env: { ANNALS_PASSPHRASE: "open sesame" } });
  await elsewhere("restore", await downloaded(tab, "Download backup"), "--no-wait");
  expect(await there.texts()).toEqual(expect.arrayContaining(["Keeps bees", "Rows on Sundays"]));

  const backup = join(there.folder, "there.age");
  await there.json("remember", "Collects maps", "--no-wait");
  await elsewhere("backup", backup, "--work-factor", "10");
  await press(tab, "Restore");
  await dialog.getByLabel("Backup file").setInputFiles(backup);
  await dialog.getByLabel("Passphrase").fill("open sesame");
  await press(dialog, "Restore");
  await shown(tab, "Backup restored");
  await press(dialog, "Done");
  await tab.getByRole("tab", { name: "Memories" }).click();
  await shown(tab, "Collects maps");

  for (const section of await tab.getByRole("tab").all()) await section.click();
  expect(faults).toEqual([]);
});

it("keeps to a named scope, and says when the token is wrong or the server is gone", async () => {
  const { folder, store, json } = await commandLine();
  await json("remember", "Keeps bees", "--scope", "user=ana", "--no-wait");
  const { url, stop } = await serve(store, "--scope", "user=ana");

  const { tab, faults } = await visit(url.origin);
  await shown(tab, "This address has no access token.");
  await tab.goto(`${url.origin}/#token=wrong`);
  await shown(tab, /The access token is wrong or stale\. .*"annals ui"/);
  expect(await tab.locator("annals-panel").count()).toBe(0);

  // As the command opens it: from a file, which is another site.
  const opener = join(folder, "open.html");
  await writeFile(opener, `<meta http-equiv="refresh" content="0; url=${url.href}">`);
  await tab.goto(pathToFileURL(opener).href, { waitUntil: "commit" });
  await shown(tab, "Keeps bees");
  expect(await tab.getByLabel("Memory of").count()).toBe(0);

  expect(await stop("SIGINT")).toEqual({ code: 0, stderr: "" });
  await shown(tab, "The connection to Annals was lost.");
  expect(faults).toEqual([]);
});

it("keeps more tabs up to date than a browser has connections, also once the first has closed", async () => {
  const { store, json } = await commandLine();
  await json("remember", "Keeps bees", "--scope", "user=ana", "--no-wait");
  const { url, stop } = await serve(store);
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const tabs: Page[] = [];
  while (tabs.length < 7) {
    const tab = await context.newPage();
    await tab.goto(url.href);
    await shown(tab, "Keeps bees");
    tabs.push(tab);
  }

  await tabs.shift()!.close();
  await json("remember", "Rows on Sundays", "--scope", "user=ana", "--no-wait");
  for (const tab of tabs) await shown(tab, "Rows on Sundays");
  await stop();
  for (const tab of tabs) await shown(tab, "The connection to Annals was lost.");
});
