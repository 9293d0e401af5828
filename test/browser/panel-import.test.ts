import { expect, it } from "vitest";
import { entity, gptChat, gptMessage, row } from "../importers/other-products.ts";
import { bytesOf, jsonLines, zip } from "../importers/support.ts";
import { usePanel } from "./panel-driver.ts";

const openPanel = usePanel();

async function choose(tab, name: string, content: unknown) {
  const [chooser] = await Promise.all([tab.waitForEvent("filechooser"), tab.press("Choose files")]);
  await chooser.setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(bytesOf(content)) });
}

it("imports each product's file, and asks whose rows to take", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.visit("Import");
  await choose(tab, "mem0.json", [row("1", "Rows"), row("2", "Sings", { user_id: "bo" })]);
  await tab.sees("This export holds 2 users");
  await tab.getByLabel("Whose memories to import").selectOption("bo");
  await tab.getByRole("button", { name: "Import", exact: true }).click();
  await tab.sees("Added 1 memory");
  const texts = await tab.evaluate(async () => (await me.list()).items.map(({ text }) => text));
  expect(texts).toEqual(["Sings"]);

  await choose(tab, "facts.txt", Buffer.from("\ufeff• Likes tea\r\n• Keeps bees", "utf16le"));
  await tab.sees("Added 2 memories");
  await choose(tab, "memory.jsonl", jsonLines(entity("Ada", "Paints", "Naps", "Swims")));
  await tab.sees("Added 3 memories");
  const shard = await zip({ "conversations-000.json": [gptChat("c", [gptMessage("user", "Hi")])] });
  await choose(tab, "portal.zip", await zip({ "in.zip": shard }));
  await tab.sees("1 message and 1 conversation");
});
