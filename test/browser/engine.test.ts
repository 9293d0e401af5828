import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { openAnnals } from "../../src/index.ts";
import { claudeExport } from "../engine/exports.ts";
import { scratchFolder } from "../engine/support.ts";
import { sampleBytes } from "../importers/claude-samples.ts";
import { enginePages } from "./engine-page.ts";
import { inProject } from "./harness.ts";

const newProfile = enginePages();
const newTab = async () => (await newProfile())();

const importInto = (tab, bytes) =>
  tab.evaluate(
    (base64) => ana.import([new Blob([Uint8Array.fromBase64(base64)])]),
    Buffer.from(bytes).toString("base64"),
  );

describe("in a browser", () => {
  it("imports a zip as Node does", async () => {
    const zip = sampleBytes("claude-blocks.zip");
    const annals = await openAnnals({ store: ":memory:", embedder: false });
    const expected = await annals.scope({ user: "ana" }).import([new Blob([zip])]);
    await annals.close();

    const tab = await newTab();
    await tab.evaluate(() => start());
    expect(await importInto(tab, zip)).toEqual(expected);
    expect(expected.messages).toBeGreaterThan(0);
  });

  it("learns and recalls with the real model, and after a reload answers by words until it is back", async () => {
    const tab = await newTab();
    await tab.evaluate(() => start({ embedder: "/model" }));
    await importInto(tab, await readFile(inProject("examples/claude-export/conversations.json")));
    await tab.evaluate(async () => {
      for (const content of ["I live in Oslo.", "I moved to Bergen last week."])
        await ana.observe({ conversation: "c", messages: [{ role: "user", content }] });
      await annals.idle();
    });
    const { text } = await tab.evaluate(() => ana.context("Which city do I live in?"));
    expect([text.includes("Bergen"), text.includes("Oslo")]).toEqual([true, false]);
    const byMeaning = () =>
      tab.evaluate(async () => textsOf(await ana.recall("scared dog")).join());
    expect(await byMeaning()).toContain("thunderstorms");

    await tab.reload();
    const first = await tab.evaluate(() =>
      start({ embedder: "/model" }).then(() => ana.recall("Pixel")),
    );
    expect(first.hits[0].text).toContain("Pixel");
    expect(first.coverage.semantic).toMatchObject({
      complete: false,
      reason: expect.stringContaining("loading"),
    });
    await expect.poll(byMeaning, { timeout: 120_000 }).toContain("thunderstorms");
    expect(tab.errors).toEqual([]);
  });

  it("resumes indexing after a reload, newest first, and embeds nothing twice", async () => {
    const tab = await newTab();
    await tab.evaluate(() => {
      window.embedder = toyEmbedder();
      window.hung = hangAfter(embedder, 4);
      return start({ embedder, ...withoutLearning });
    });
    await importInto(tab, claudeExport(90));
    const before = await tab.evaluate(() => hung.then(() => ana.coverage()));
    expect(before.semantic).toMatchObject({ total: 900, complete: false });
    expect(before.semantic.indexed).toBeGreaterThan(0);

    await tab.reload();
    await tab.evaluate(() =>
      start({ embedder: (window.embedder = toyEmbedder()), ...withoutLearning }),
    );
    const coverage = () => tab.evaluate(() => ana.coverage());
    await expect
      .poll(coverage, { timeout: 60_000 })
      .toMatchObject({ lexical: { complete: true }, semantic: { complete: true } });
    const embedded = await tab.evaluate(() => embedder.documents);
    expect(embedded).toHaveLength(900 - before.semantic.indexed);
    expect(embedded.at(-1)).toMatch(/of chat \d$/);
  });

  it("opens a backup from Node, and Node one from it, with the same answers", async () => {
    const answersOf = async (scope) => {
      const { hits } = await scope.recall("where does she live with the greyhound");
      const [list, conflicts, profile] = [
        await scope.list({ status: "all" }),
        await scope.conflicts(),
        await scope.profile(),
      ];
      return { hits, list, conflicts, profile, context: (await scope.context("Pixel")).text };
    };
    const secret = { passphrase: "correct horse" };
    const tab = await newTab();
    await tab.evaluate(() => start());
    const inBrowser = () =>
      tab.evaluate(`annals.idle().then(() => (${answersOf.toString()})(ana))`);

    const first = await openAnnals({ store: scratchFolder(), embedder: false });
    const ana = first.scope({ user: "ana" });
    await ana.import([inProject("examples/claude-export")]);
    await ana.correct((await ana.remember("Lives in Bodø")).id, "Lives in Tromsø");
    await ana.forget((await ana.remember("Owes money")).id);
    await first.idle();
    const fromNode = await buffer(first.backup({ ...secret, workFactor: 10 }));
    const { problems } = await tab.evaluate(
      ([bytes, options]) => window.annals.restore(new Blob([Uint8Array.from(bytes)]), options),
      [[...fromNode], secret],
    );
    expect(problems).toEqual([]);
    expect(await inBrowser()).toEqual(await answersOf(ana));
    await first.close();

    const fromBrowser = await tab.evaluate(async (options) => {
      await window.ana.observe({
        conversation: "new",
        messages: [{ role: "user", content: "I play the cello." }],
      });
      await window.annals.idle();
      return [
        ...(await new Response(window.annals.backup({ ...options, workFactor: 10 })).bytes()),
      ];
    }, secret);
    const second = await openAnnals({ store: scratchFolder(), embedder: false });
    await second.restore(Uint8Array.from(fromBrowser), secret);
    const answers = await answersOf(second.scope({ user: "ana" }));
    await second.close();
    expect(answers).toEqual(await inBrowser());
    expect(answers.list.items[0].text).toContain("cello");
  });

  it("refuses a folder or a path, and says what to give", async () => {
    const tab = await newTab();
    const refusals = await tab.evaluate(async () => {
      const refusal = (call) => call.catch(({ code, message }) => `${code}: ${message}`);
      const folder = await refusal(start({ store: "./memory" }));
      await start();
      return [folder, await refusal(annals.restore("memory.age", { passphrase: "x" }))];
    });
    expect(refusals).toEqual([
      expect.stringMatching(/^invalid_input.*idb:\/\//),
      expect.stringMatching(/a File/),
    ]);
  });
});
