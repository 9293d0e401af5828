import { expect, it } from "vitest";
import { currentTexts, importText, open } from "./support.ts";

it("keeps corrected and forgotten statements out when a later export files them elsewhere", async () => {
  const { ana } = await open();
  await importText(
    ana,
    JSON.stringify([{ conversations_memory: "Ana lives in Oslo. Ana has diabetes." }]),
  );
  const [diabetes, oslo] = (await ana.list()).items;
  await ana.correct(oslo.id, "Ana lives in Bergen.");
  await ana.forget(diabetes.id);

  const content = "- Ana lives in Oslo\n- Ana has diabetes\n- Ana rows\n";
  const files = [{ path: "/profile.md", content, updated_at: "2026-01-01T00:00:00Z" }];
  const report = await importText(ana, JSON.stringify({ memory_files: files }));

  expect(report).toMatchObject({ memories: 1, unchanged: 1, forgotten: 1 });
  expect(await currentTexts(ana)).toEqual(["Ana lives in Bergen.", "Ana rows"]);
});
