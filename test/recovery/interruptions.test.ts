import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, it } from "vitest";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { currentTexts, openUnmanaged } from "../api/support.ts";
import { ANA, bytesIn, codeOf, open, scratchFolder } from "../engine/support.ts";
import { backupOf, expectSound, KEY, openNew, pad } from "./support.ts";

/** Its first page holds a memory, and only its second the correction. */
let backup;
beforeAll(async () => {
  const annals = await openUnmanaged();
  const ana = annals.scope(ANA);
  await ana.remember("Oslo", { id: "home" });
  await pad(ana);
  await ana.correct("home", "Bergen");
  backup = await backupOf(annals);
  await annals.close();
});

async function expectUntouchedThenRestorable(folder) {
  const { annals, ana } = await open(folder);
  expect(await currentTexts(ana)).toEqual([]);
  expect(await annals.audit()).toMatchObject({ ok: true, events: 0 });
  expect(await annals.restore(backup, KEY)).toMatchObject({ memories: 2, problems: [] });
  expect(await currentTexts(ana)).toEqual(["Bergen"]);
}

const whileMerging = (act) => ({ ...KEY, onProgress: ({ stage }) => stage === "merging" && act() });

/** An engine that lets another act after each page that it stages. */
async function openInterleaved(act) {
  const folder = scratchFolder();
  const other = await open(folder);
  const store = await openSqliteStore(folder);
  const append = store.log.append.bind(store.log);
  store.log.append = async (appends) => {
    const isWritten = await append(appends);
    await act(other);
    return isWritten;
  };
  return { folder, ...(await open(store)) };
}

it("shows a reader all of a scope or none", async () => {
  const seen = [];
  const { annals, ana } = await openInterleaved(async (other) => {
    const { hits } = await other.ana.recall("Oslo line");
    seen.push([
      ...(await currentTexts(other.ana)),
      ...hits,
      ...(await other.annals.scopes()).items,
    ]);
  });
  await annals.restore(backup, KEY);
  expect(seen).toEqual([[], []]);
  expect(await currentTexts(ana)).toEqual(["Bergen"]);
});

it("keeps what another engine writes and forgets meanwhile", async () => {
  const acts = [
    (ana) => ana.remember("Sails"),
    (ana) => ana.remember("Oslo", { id: "home" }),
    (ana) => ana.forget("home"),
  ];
  const { annals, ana, folder } = await openInterleaved((other) => acts.shift()?.(other.ana));
  expect(await annals.restore(backup, KEY)).toMatchObject({ forgotten: 1, problems: [] });
  expect(await currentTexts(ana)).toEqual(["Bergen", "Sails"]);
  expect(bytesIn(folder)).not.toContain("oslo");
});

it("gives up, with nothing left behind, if another engine never stops writing", async () => {
  const { annals, ana, folder } = await openInterleaved((other) =>
    other.ana.noteScreen({ app: crypto.randomUUID() }),
  );
  expect(await codeOf(annals.restore(backup, KEY))).toBe("store_busy");
  expect(await currentTexts(ana)).toEqual([]);
  expect(bytesIn(folder)).not.toContain("oslo");
  await expectSound(annals);
});

it("can be cancelled, and run again", async () => {
  const { annals, folder } = await openNew();
  const cancel = new AbortController();
  const options = { ...whileMerging(() => cancel.abort()), signal: cancel.signal };
  expect(await codeOf(annals.restore(backup, options))).toBe("cancelled");
  expect(bytesIn(folder)).not.toContain("oslo");
  await expectUntouchedThenRestorable(folder);
});

it("can be cancelled while its source has stalled", async () => {
  const { annals } = await openNew();
  const cancel = new AbortController();
  const stalled = new ReadableStream(
    { start: (source) => source.enqueue(backup.slice(0, 999)), pull: () => cancel.abort() },
    { highWaterMark: 0 },
  );
  const restoring = annals.restore(stalled, { ...KEY, signal: cancel.signal });
  expect(await codeOf(restoring)).toBe("cancelled");
});

it("stops when its engine closes, and can be run again", async () => {
  const { annals, folder } = await openNew();
  const options = whileMerging(() => annals.close());
  expect(await codeOf(annals.restore(backup, options))).toBe("closed");
  await annals.close();
  await expectUntouchedThenRestorable(folder);
});

it("can be killed, and run again", async () => {
  const [folder, file] = [scratchFolder(), join(scratchFolder(), "memory.age")];
  writeFileSync(file, backup);
  const program = fileURLToPath(new URL("dying-restore.ts", import.meta.url));
  const child = spawn(process.execPath, ["--import", "tsx", program, folder, file, KEY.passphrase]);
  expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);
  await expectUntouchedThenRestorable(folder);

  const { ana } = await open(folder);
  await ana.forgetAll();
  expect(bytesIn(folder)).not.toContain("oslo");
});

it.each([
  ["the scope", ({ annals }) => annals.scope({ user: "bo", project: "atlas" }).forgetAll()],
  ["its user", ({ annals }) => annals.forgetScopes({ user: "bo" })],
])(
  "leaves nothing staged once %s is forgotten, though nothing was ever visible",
  async (_, forget) => {
    const folder = scratchFolder();
    const [program, file] = ["dying-restore.ts", "../fixtures/formats/1/backup.age"].map((path) =>
      fileURLToPath(new URL(path, import.meta.url)),
    );
    await once(
      spawn(process.execPath, ["--import", "tsx", program, folder, file, "fixture"]),
      "exit",
    );
    expect(bytesIn(folder)).toContain("rows on");

    await forget(await open(folder));
    expect(bytesIn(folder)).not.toContain("rows on");
  },
);
