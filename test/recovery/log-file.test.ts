import { expect, it } from "vitest";
import { auditLog, openLog } from "../../src/index.ts";
import { ANA, codeOf, listed } from "../engine/support.ts";
import { backupOf, BO, fiveFacts, KEY, logOf, openNew, problemsIn } from "./support.ts";

const file = (text) => new Blob([text]);
const withLines = (text, change) => change(text.trimEnd().split("\n")).join("\n");

it("verifies a log file or a backup with no store, to the same head", async () => {
  const { annals, ana } = await fiveFacts();
  await ana.forget("f3");
  const { head } = await annals.audit();
  const sound = { ok: true, events: 9, head, problems: [] };
  const backup = await backupOf(annals);
  expect(await auditLog(file(await logOf(annals)), { head })).toMatchObject(sound);
  expect(await auditLog(backup, { ...KEY, head })).toMatchObject(sound);
  expect(await codeOf(auditLog(backup))).toBe("wrong_passphrase");
  expect(problemsIn(await auditLog(file(await logOf(annals, { scope: BO })), { head }))).toEqual([
    ["stream_missing", undefined],
  ]);
});

it("reads a log as editors and shells save it, whatever its text", async () => {
  const { annals, ana } = await openNew();
  const text = 'Blåbær \u2028 "🫐"\r\n\\n';
  await ana.remember(text, { metadata: { 10: 1e21, 9: -0.5, é: [null, { z: 1, a: "\0" }] } });
  const log = await logOf(annals);
  for (const saved of [
    `\uFEFF${log.replaceAll("\n", "\r\n")}\r\n`,
    log.trimEnd(),
    Buffer.from(`\uFEFF${log}`, "utf16le"),
  ]) {
    const opened = await openLog(file(saved));
    expect(await listed(opened.scope(ANA))).toEqual([text]);
    await opened.close();
  }
});

it("names what is wrong with a file", async () => {
  const { annals } = await fiveFacts();
  const log = await logOf(annals, { scope: ANA });
  const edited = log.replace("Fact 3", "Fact 9");
  const cut = ["file_damaged", undefined];
  for (const [text, expected] of [
    [edited, [["body_altered", 3]]],
    [withLines(log, (lines) => lines.toSpliced(4, 1)), [["event_missing", 3], cut]],
    [log.replace(/"body":\{[^\n]*Fact 3[^\n]*/, '"body":null}'), [["body_missing", 3]]],
    [withLines(log, (lines) => lines.slice(0, -1)), [cut]],
    [`${log}${log}`, [cut]],
    [edited.slice(0, -90), [["body_altered", 3], cut]],
  ]) {
    expect(problemsIn(await auditLog(file(text)))).toEqual(expected);
  }
  expect(await codeOf(openLog(file(edited)))).toBe("file_damaged");

  const whole = (await logOf(annals)).replace("Fact 3", "Fact 9");
  expect((await auditLog(file(whole), { scope: BO })).ok).toBe(true);
});

it("refuses what is not a log that it can read", async () => {
  const { annals, ana, folder } = await fiveFacts();
  const newer = (await logOf(annals)).replace('"version":1', '"version":2');
  expect(await codeOf(auditLog(file(newer)))).toBe("store_too_new");
  expect(await codeOf(auditLog(file("")))).toBe("file_unrecognised");
  expect(await codeOf(auditLog(ana.export()))).toBe("file_unrecognised");
  expect(await codeOf(auditLog(`${folder}/none.jsonl`))).toBe("file_unreadable");
});
