import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { auditLog } from "../../src/index.ts";
import { scratchFolder } from "../engine/support.ts";
import { backupOf, contentsOf, fiveFacts, KEY, logOf, openNew, pad } from "../recovery/support.ts";

/** `age` reads a passphrase only from a terminal, which `script` gives it. */
async function age(folder, args) {
  const command =
    process.platform === "linux"
      ? ["-qec", `age ${args.join(" ")}`, "/dev/null"]
      : ["-q", "/dev/null", "age", ...args];
  const child = spawn("script", command, { cwd: folder });
  let shown = "";
  let answered = 0;
  child.stdout.on("data", (text) => {
    shown += text;
    const asked = shown.match(/(Enter|Confirm) passphrase/g)?.length ?? 0;
    for (; answered < asked; answered++) child.stdin.write(`${KEY.passphrase}\n`);
  });
  const [code] = await once(child, "close");
  expect(code, shown).toBe(0);
}

it("makes a backup that the age command decrypts", async () => {
  const { annals, ana } = await fiveFacts();
  await pad(ana);
  const folder = scratchFolder();
  writeFileSync(join(folder, "memory.age"), await backupOf(annals));
  await age(folder, ["--decrypt", "-o", "memory.jsonl", "memory.age"]);

  const { head, events } = await annals.audit();
  expect(await auditLog(join(folder, "memory.jsonl"))).toMatchObject({ ok: true, head, events });
  expect(readFileSync(join(folder, "memory.jsonl"), "utf8")).toContain('"text":"Fact 2"');
});

it("restores a log that the age command encrypted", async () => {
  const from = await fiveFacts();
  await pad(from.ana);
  const folder = scratchFolder();
  writeFileSync(join(folder, "memory.jsonl"), await logOf(from.annals));
  await age(folder, ["--passphrase", "-o", "memory.age", "memory.jsonl"]);

  const to = await openNew();
  const report = await to.annals.restore(join(folder, "memory.age"), KEY);
  expect(report).toMatchObject({ scopes: 2, memories: 6, problems: [] });
  expect(await contentsOf(to.ana)).toEqual(await contentsOf(from.ana));
});
