import { copyFileSync, rmSync } from "node:fs";
import { expect, it } from "vitest";
import { currentTexts } from "../api/support.ts";
import { bytesIn, codeOf, fileOf, open, recalled, scratchFolder } from "../engine/support.ts";
import { backupOf, damage, fiveFacts, KEY, pad, problemsIn } from "./support.ts";

const LOSSY = { ...KEY, acceptLoss: true };

it("keeps the damaged original, and the writes and erasures since the backup", async () => {
  const { folder, annals, ana, bo } = await fiveFacts();
  await pad(ana);
  const backup = await backupOf(annals);
  await ana.correct("f2", "Fact two");
  await ana.forget("f4");
  await damage(folder).setBody(3, "replace(body, 'Fact', 'Lie')");

  const { original, ...report } = await annals.repair(backup, KEY);
  expect(report).toMatchObject({ repaired: [{ lost: 0 }], problems: [] });
  const expected = ["Fact 3", "Fact 5", "Fact 6", "Fact two"];
  expect(await currentTexts(ana)).toEqual(expected);
  expect((await recalled(ana, "fact")).toSorted()).toEqual(expected);
  expect(await currentTexts(bo)).toEqual(["Rows"]);

  const kept = scratchFolder();
  copyFileSync(original, fileOf(kept));
  expect(problemsIn(await (await open(kept)).annals.audit())).toEqual([["body_altered", 3]]);
  rmSync(original);
  expect(bytesIn(folder)).not.toMatch(/fact 4|lie 3/);
});

it("keeps an erasure whose own event is lost", async () => {
  const { folder, annals, ana } = await fiveFacts();
  const backup = await backupOf(annals);
  await ana.forget("f4");
  await ana.remember("Later");
  await damage(folder).removeEvents("= 7");
  const report = await annals.repair(backup, LOSSY);
  expect(report).toMatchObject({ repaired: [{ lost: 2 }], problems: [] });
  expect(await currentTexts(ana)).toEqual(["Fact 2", "Fact 3", "Fact 5", "Fact 6", "Later"]);
  expect(bytesIn(folder)).not.toContain("fact 4");
});

it("does not revive what a correction retired, when the correction's text is lost", async () => {
  const { folder, annals, ana } = await fiveFacts();
  const backup = await backupOf(annals);
  await ana.correct("f2", "Fact two");
  await damage(folder).setBody(7, "'{}'");
  expect(await annals.repair(backup, LOSSY)).toMatchObject({
    repaired: [{ lost: 1, erased: { memories: 1 } }],
    problems: [],
  });
  expect(await currentTexts(ana)).toEqual(["Fact 3", "Fact 4", "Fact 5", "Fact 6"]);
});

it("mends a head that claims far more events than there are", async () => {
  const { folder, annals, ana } = await fiveFacts();
  const backup = await backupOf(annals);
  await damage(folder).setHead("json_set(head, '$.seq', 9000000000)");
  expect(await annals.repair(backup, LOSSY)).toMatchObject({
    repaired: [{ events: 6 }],
    problems: [],
  });
  expect(await currentTexts(ana)).toHaveLength(5);
});

it("refuses to lose anything unless told to, so that a newer backup can still mend it", async () => {
  const { folder, annals, ana } = await fiveFacts();
  const older = await backupOf(annals);
  await ana.correct("f2", "Fact two");
  const newer = await backupOf(annals);
  await damage(folder).setBody(7, "'{}'");

  expect(await codeOf(annals.repair(older, KEY))).toBe("repair_would_lose");
  expect(await annals.repair(newer, KEY)).toMatchObject({ repaired: [{ lost: 0 }], problems: [] });
  expect(await currentTexts(ana)).toContain("Fact two");
});

it("keeps an erasure when both it and what it erased are lost", async () => {
  const { folder, annals, ana } = await fiveFacts();
  const backup = await backupOf(annals);
  await ana.forget("f6");
  await ana.remember("Later");
  await damage(folder).removeEvents("BETWEEN 6 AND 7");
  await annals.repair(backup, LOSSY);
  expect(await currentTexts(ana)).toEqual(["Fact 2", "Fact 3", "Fact 4", "Fact 5", "Later"]);
});

it("keeps a correction of which only the hash was damaged", async () => {
  const { folder, annals, ana } = await fiveFacts();
  const backup = await backupOf(annals);
  await ana.correct("f2", "Fact two");
  await ana.remember("Later");
  await damage(folder).setEvent(7, "hash = 'ff'");
  expect(await annals.repair(backup, KEY)).toMatchObject({ repaired: [{ lost: 0 }], problems: [] });
  expect((await ana.get("f2", { latest: true })).text).toBe("Fact two");
});

it("does not serve memories once an audit finds that a correction may be missing", async () => {
  const { folder, annals, ana } = await fiveFacts();
  await ana.correct("f2", "Fact two");
  await ana.remember("Later");
  await damage(folder).removeEvents("= 7");
  await annals.audit();
  for (const read of [() => ana.list(), () => ana.get("f2"), () => ana.context("fact")]) {
    expect(await codeOf(read())).toBe("store_damaged");
  }
});
