import { readFile } from "node:fs/promises";
import { expect, it } from "vitest";
import { openLog } from "../../src/index.ts";
import { inProject } from "./harness.ts";
import { poll, usePanel } from "./panel-driver.ts";

const openPanel = usePanel();

const CONVERSATIONS = inProject("examples/claude-export/conversations.json");

async function downloaded(tab, act) {
  const [download] = await Promise.all([tab.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
}

async function choose(tab, files) {
  const [chooser] = await Promise.all([tab.waitForEvent("filechooser"), tab.press("Choose files")]);
  await chooser.setFiles(files);
}

it("imports dropped and chosen files, with progress, cancelling and a report", async () => {
  const tab = await openPanel({ isSeeded: false });
  const dataTransfer = await tab.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "conversations.json"));
      return transfer;
    },
    await readFile(CONVERSATIONS, "utf8"),
  );
  await tab.getByRole("tabpanel").dispatchEvent("dragover", { dataTransfer });
  await tab.getByText("Drop to import").dispatchEvent("drop", { dataTransfer });
  await tab.sees("8 messages and 3 conversations");
  await tab.sees("Import finished");

  const notes = { name: "notes.json", mimeType: "application/json", buffer: Buffer.from("{}") };
  await choose(tab, [notes]);
  await tab.sees("The import stopped");
  await choose(tab, [
    notes,
    { ...notes, name: "again.json", buffer: await readFile(CONVERSATIONS) },
  ]);
  await tab.sees("8 items were already here");
  await tab.sees("1 problem");

  // The real import, held after its last file so that there is something to cancel.
  await tab.evaluate(() => {
    const hold = (files, options) => me.import([...files, new ReadableStream()], options);
    panel.annals = altered(annals, { import: hold });
  });
  await tab.visit("Import");
  await choose(tab, [CONVERSATIONS]);
  await tab.visit("Timeline");
  await tab.visit("Import");
  await tab.getByRole("progressbar", { name: "Import" }).waitFor();
  await tab.press("Cancel");
  await tab.sees("Import cancelled");
});

it("exports, backs up its own scope alone, and restores elsewhere", async () => {
  const tab = await openPanel({ isSeeded: false, start: () => open({ store: "idb://annals" }) });
  await tab.evaluate(async () => {
    await me.remember("Likes tea");
    await annals.scope({ user: "ben" }).remember("Likes coffee");
    // The least work factor, since the default takes seconds at each use.
    const backup = (options) => annals.backup({ ...options, workFactor: 10 });
    panel.annals = { ...altered(annals, {}), backup };
  });
  await tab.visit("Import");
  await tab.sees("This browser may clear what is remembered");
  for (const [format, extension] of [
    ["Markdown", /\.md$/],
    ["JSON Lines", /\.jsonl$/],
  ]) {
    const { name, buffer } = await downloaded(tab, () => tab.press(format));
    expect(name).toMatch(extension);
    expect(buffer.toString()).toContain("Likes tea");
    expect(buffer.toString().startsWith("{")).toBe(format === "JSON Lines");
  }

  await tab.press("Back up");
  await tab.getByLabel("Passphrase", { exact: true }).fill("correct horse");
  await tab.getByLabel("Passphrase again").fill("correct hose");
  await tab.confirm("Download backup");
  await tab.sees("The two passphrases differ.");
  await tab.getByLabel("Passphrase again").fill("correct horse");
  const backup = await downloaded(tab, () => tab.confirm("Download backup"));
  const copy = await openLog(backup.buffer, { passphrase: "correct horse" });
  expect((await copy.scopes()).items).toEqual([{ user: "me" }]);
  await copy.close();

  const elsewhere = await openPanel({ isSeeded: false });
  await elsewhere.visit("Import");
  await elsewhere.press("Restore");
  await elsewhere
    .getByLabel("Backup file")
    .setInputFiles({ ...backup, mimeType: "application/octet-stream" });
  await elsewhere.getByLabel("Passphrase").fill("wrong horse");
  await elsewhere.confirm("Restore");
  await elsewhere.sees("That passphrase does not open this backup");
  await elsewhere.getByLabel("Passphrase").fill("correct horse");
  await elsewhere.confirm("Restore");
  await elsewhere.sees("Added 1 memory");
  await elsewhere.confirm("Done");
  await elsewhere.visit("Memories");
  await poll(elsewhere.texts).toEqual(["Likes tea"]);
});
