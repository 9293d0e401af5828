import { copyFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { BODIES } from "../../src/domain/events.ts";
import { auditLog, openLog } from "../../src/index.ts";
import { currentTexts, memoriesOf } from "../api/support.ts";
import { ANA, fileOf, open, recalled, scratchFolder } from "../engine/support.ts";
import { expectSound, openNew, typesIn } from "../recovery/support.ts";

const fixture = (name) => fileURLToPath(new URL(`../fixtures/formats/1/${name}`, import.meta.url));
const head = readFileSync(fixture("head.txt"), "utf8");
const KEY = { passphrase: "fixture" };
const BO = { user: "bo", project: "atlas" };
const TURNS = { user: "ana", chat: "c1", "agentpm:package": "@acme/desk@1.0.0" };

async function expectAna(ana) {
  const memories = (await memoriesOf(ana)).toReversed();
  expect(memories.map(({ text, status, retiredAs }) => [text, retiredAs ?? status])).toEqual([
    ["My home is Oslo.", "update"],
    ["My pet is Rex.", "current"],
    ["My home is Tromsø.", "current"],
    ["My car is a Saab.", "withdrawn"],
    ["Works at Norvik", "correction"],
    ["Works at Norrvik", "current"],
  ]);
  expect(memories[2].sources).toEqual([{ conversation: "chat", messageId: "m2" }]);
  expect(await ana.get("job", { latest: true })).toMatchObject({
    id: "job-2",
    supersedes: ["job"],
    recordedAt: "2025-03-01T09:06:00.000Z",
    validFrom: "2019",
    metadata: { desk: 4 },
  });
  expect((await ana.conversation("chat")).messages.map(({ content }) => content)).toEqual([
    "My home is Oslo. My pet is Rex.",
    "My home is Tromsø.",
    "I sold it.",
    "Gibberish.",
  ]);
  expect(await recalled(ana, "home", { only: "memories" })).toEqual(["My home is Tromsø."]);

  expect(await ana.get("quokka")).toBeUndefined();
  const secret = [{ id: "s1", role: "user", content: "My vice is liquorice." }];
  expect(await ana.observe({ conversation: "secret", messages: secret })).toMatchObject({
    added: 0,
  });
}

async function expectWhole(annals) {
  const audit = await annals.audit({ head });
  expect(audit).toMatchObject({ ok: true, problems: [], head: head.trim() });
  const ana = annals.scope(ANA);
  await expectAna(ana);
  const types = [...(await typesIn(ana)), ...(await typesIn(annals.scope(TURNS)))];
  expect(new Set(types)).toEqual(new Set(Object.keys(BODIES)));
  expect(await annals.scope(TURNS).replay()).toMatchObject({
    records: [{ content: { text: "kept" }, ordinal: 0 }],
    operations: [{ operation: "digest", armed: false }],
  });
  expect((await ana.egress()).items).toMatchObject([{ purpose: "context", forgotten: 0 }]);
  expect((await ana.profile()).text).toContain("My pet is Rex.");
  expect((await ana.conversation("chat")).summary).toContain("My home is Tromsø.");
  expect(new Set((await annals.scopes()).items)).toEqual(new Set([ANA, BO]));
  expect(await currentTexts(annals.scope(BO))).toEqual(["Rows on Sundays"]);
}

it("opens a store of format 1, and goes on writing to it", async () => {
  const folder = scratchFolder();
  copyFileSync(fixture("memory.sqlite3"), fileOf(folder));
  const { annals, ana } = await open(folder);
  await annals.idle();
  await expectWhole(annals);
  await ana.correct("job-2", "Works at Havbris", { as: "update" });
  await annals.rebuild();
  await expectSound(annals, { head });
});

it("restores a backup of format 1", async () => {
  const { annals } = await openNew();
  expect(await annals.restore(fixture("backup.age"), KEY)).toMatchObject({
    scopes: 4,
    problems: [],
  });
  await expectWhole(annals);
});

it("verifies and opens a log file of format 1", async () => {
  expect((await auditLog(fixture("log.jsonl"), { head })).problems).toEqual([]);
  const annals = await openLog(fixture("log.jsonl"));
  onTestFinished(() => annals.close());
  await expectWhole(annals);
});

it("imports an export of format 1", async () => {
  const { annals, ana } = await openNew();
  expect(await ana.import([fixture("export.jsonl")])).toMatchObject({ memories: 6, problems: [] });
  await expectAna(ana);
  await expectSound(annals);
});
