import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { startChild } from "./children.ts";
import { toyEmbedder } from "./embedder.ts";
import { claudeExport } from "./exports.ts";
import {
  bytesIn,
  eventually,
  listed,
  open,
  range,
  recalled,
  scratchFolder,
  sql,
} from "./support.ts";

const complete = (total) => ({ indexed: total, total, complete: true });

it("keeps every write of two processes that create and fill one store at once", async () => {
  const folder = join(scratchFolder(), "store");
  const children = ["left", "right"].map((name) => startChild("race", [folder, name]));
  for (const child of children) await child.hasSaid(1);
  for (const child of children) child.go();
  expect(await Promise.all(children.map(({ ended }) => ended))).toEqual([0, 0]);

  const acknowledged = children.flatMap(({ said }) => said.slice(1));
  expect(acknowledged).toHaveLength(40);
  expect(bytesIn(folder)).not.toContain("secret");
  const { annals, ana } = await open(folder, { embedder: toyEmbedder() });
  expect(new Set(await listed(ana))).toEqual(new Set(acknowledged));
  await annals.idle();
  expect(await ana.coverage()).toMatchObject({ lexical: complete(40), semantic: complete(40) });
});

it("tells a subscriber of its own events and another process's, once each", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  await ana.remember("Before subscribing");
  const heard = [];
  annals.subscribe((event) => heard.push(event));
  const child = startChild("race", [folder, "theirs"]);
  child.go();
  await child.hasSaid(2);
  for (const n of range(20)) await ana.remember(`Fact ${n} of mine`);
  expect(await child.ended).toBe(0);

  const written = (await ana.events({ limit: 1000 })).items.slice(2);
  const told = () =>
    heard.toSorted((a, b) => a.seq - b.seq).map(({ id, scope }) => ({ id, scope }));
  await eventually(() => expect(told()).toEqual(written.map(({ id, scope }) => ({ id, scope }))));
  expect(written).toHaveLength(42);
});

describe("a process that is killed", () => {
  it("loses no acknowledged write, leaves none in part, and its indexing is finished", async () => {
    const folder = scratchFolder();
    const acknowledged = [];
    for (const count of [3, 10, 35]) {
      const child = startChild("writeForever", [folder, `run${count}`]);
      await child.hasSaid(count);
      expect(await child.kill()).toBe("SIGKILL");
      acknowledged.push(...child.said);
    }

    const { annals, ana } = await open(folder, { embedder: toyEmbedder() });
    const memories = await listed(ana);
    const { items } = await ana.conversations({ limit: 1000 });
    expect(memories).toEqual(expect.arrayContaining(acknowledged.map((id) => `Fact ${id}`)));
    expect(items.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));
    expect(items.filter(({ messageCount }) => messageCount !== 3)).toEqual([]);

    await annals.idle();
    const all = complete(memories.length + 3 * items.length);
    expect(await ana.coverage()).toMatchObject({ lexical: all, semantic: all });
    expect(await sql(folder, "SELECT id FROM memories")).toHaveLength(memories.length);
    expect(await sql(folder, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });

  it("keeps what its import reported, and a second import adds the rest", async () => {
    const [folder, file] = [scratchFolder(), join(scratchFolder(), "conversations.json")];
    writeFileSync(file, claudeExport(310));
    const child = startChild("importFile", [folder, file]);
    await child.hasSaid(2);
    expect(await child.kill()).toBe("SIGKILL");

    const { annals, ana } = await open(folder, { embedder: toyEmbedder() });
    // Nothing asks for the work: opening the store is enough.
    const due = "SELECT 1 FROM annals_streams WHERE settled_by = ''";
    await eventually(async () => expect(await sql(folder, due)).toEqual([]));
    const { semantic } = await ana.coverage();
    expect(semantic.complete).toBe(true);
    expect(semantic.total).toBeGreaterThanOrEqual(child.said.at(-1));

    expect(await ana.import([file])).toMatchObject({
      messages: 3100 - semantic.total,
      unchanged: semantic.total,
      problems: [],
    });
    await annals.idle();
    expect(await ana.coverage()).toMatchObject({
      lexical: complete(3100),
      semantic: complete(3100),
    });
  });

  it.each(["projections", "purge"])(
    "has its scrub finished at the next open (%s)",
    async (call) => {
      const folder = scratchFolder();
      const first = await open(folder, { embedder: toyEmbedder() });
      await first.ana.remember("Keeps a quokka", { id: "secret" });
      await first.ana.remember("Keeps bees");
      await first.annals.idle();
      await first.annals.close();
      expect(await startChild("dieScrubbing", [folder, call]).ended).toBe("SIGKILL");
      expect(bytesIn(folder)).toContain("quokka");

      const { ana } = await open(folder);
      await eventually(() => expect(bytesIn(folder).includes("quokka")).toBe(false));
      expect(await recalled(ana, "keeps a quokka")).toEqual(["Keeps bees"]);
    },
  );
});

describe("a process ends by itself", () => {
  it("after a close, with a subscriber and an embedder that hangs", async () => {
    const child = startChild("closeWhileBusy", [scratchFolder()]);
    expect([await child.ended, child.said]).toEqual([0, ["closed"]]);
  });

  it("without a close, once its indexing is done or failing", async () => {
    const folder = scratchFolder();
    expect(await startChild("neverClose", [folder]).ended).toBe(0);
    const { ana } = await open(folder, { embedder: toyEmbedder() });
    expect((await ana.coverage()).semantic).toEqual(complete(1));
  });
});
