import { join } from "node:path";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { listen } from "../../src/hosts/http/index.ts";
import { openAnnals, type OpenOptions } from "../../src/index.ts";
import { remoteEmbedder, remoteJudge, remoteSummariser } from "../../src/remote.ts";
import { testEmbedder } from "../embedders/helpers.ts";
import { toyModel, writeModel } from "../embedders/toy-model.ts";
import { inProject, scratchFolder } from "../files.ts";
import { HEARING, helping, MEMORIES, merging, wordy } from "./stateless-support.ts";
import { ANA, outcomeOf } from "./support.ts";

const { signal } = new AbortController();

async function device(options: OpenOptions) {
  const annals = await openAnnals({
    store: ":memory:",
    embedder: false,
    extractor: false,
    ...options,
  });
  onTestFinished(() => annals.close());
  return { annals, ana: annals.scope(ANA) };
}

describe("a device", () => {
  it("has its memories judged, and records that they left", async () => {
    const { remote, url } = await helping();
    const { ana } = await device({ judge: remoteJudge(remote) });
    const oslo = await ana.remember("I live in Oslo", { saidAt: "2020" });
    const bergen = await ana.remember("I now live in Bergen", { saidAt: "2024" });
    await ana.idle();
    expect(await ana.get(oslo.id)).toMatchObject({ status: "retired", supersededBy: bergen.id });
    const [record] = (await ana.egress()).items;
    expect(record).toMatchObject({ purpose: "judge", destination: url });
    expect(record!.memories.toSorted()).toEqual([oslo.id, bergen.id].toSorted());
  });

  it("sends the current profile with its memories, and never a conversation", async () => {
    const profile = vi.fn(merging.profile.bind(merging));
    const { remote } = await helping({ summariser: { ...merging, profile } });
    const { ana } = await device({ judge: false, summariser: remoteSummariser(remote) });
    const ids = [];
    for (const text of ["I like tea", "I like jazz"])
      ids.push((await ana.remember(text, { kind: "identity" })).id);
    await ana.profile({ refresh: true });
    ids.push((await ana.remember("I have a cat")).id);
    await ana.idle();

    expect(profile.mock.lastCall![1].current).toEqual([{ text: "Two of 2", cites: [0, 1] }]);
    expect((await ana.profile()).text).toBe("- Two of 2\n- I have a cat");
    expect((await ana.egress()).items[0]!.memories.toSorted()).toEqual(ids.toSorted());
    expect((await ana.profile({ refresh: true })).text).toBe("- Two of 3\n- I have a cat");

    const content = "Plan a walking trip across Hardangervidda.";
    await ana.observe({ conversation: "c", messages: [{ role: "user", content }] });
    expect(await ana.summarise("c")).toBe(content);
    await ana.idle();
    const { items } = await ana.egress();
    expect(items.map(({ purpose }) => purpose)).toEqual(profile.mock.calls.map(() => "profile"));
  });

  it("gets the vectors that it would make itself, and keeps those it has", async () => {
    const folder = await scratchFolder();
    const model = await writeModel(join(folder, "model"), toyModel());
    const own = testEmbedder({ model });
    const { remote } = await helping({ embedder: model });
    const embedder = remoteEmbedder({ ...remote, id: own.id });
    const texts = Array.from({ length: 70 }, (_, n) => `cat ${"dog ".repeat(n % 7)}`);
    expect(await embedder.embed(texts, { purpose: "document", signal })).toEqual(
      await own.embed(texts),
    );

    const store = join(folder, "store");
    const first = await device({ store, embedder: { id: own.id, embed: own.embed } });
    await first.ana.remember("cat");
    await first.annals.idle();
    await first.annals.close();
    const { ana } = await device({ store, embedder });
    await ana.idle();
    expect((await ana.recall("cat")).coverage.semantic).toMatchObject({
      indexed: 1,
      complete: true,
    });
    expect((await ana.egress()).items.map(({ purpose }) => purpose)).toEqual(["query"]);

    await expect(
      remoteEmbedder(remote).embed(["cat"], { purpose: "query", signal }),
    ).rejects.toMatchObject({
      code: "embedder_unavailable",
      message: expect.stringContaining("another model"),
    });
  });
});

describe("the server", () => {
  it("asks its model, if it has one", async () => {
    const verdicts = [{ candidate: 0, kind: "contradiction", reason: "Scripted." }];
    const { remote } = await helping({ model: { generate: async () => ({ verdicts }) } });
    expect(await remoteJudge(remote).judge(HEARING, { signal })).toEqual(verdicts);
  });

  it("keeps a merged line that nothing replaces", async () => {
    const { remote } = await helping();
    const current = [{ text: "I like tea and jazz", cites: [0, 1] }];
    expect(await remoteSummariser(remote).profile(MEMORIES, { current, signal })).toEqual(current);
  });

  it("refuses what is malformed or too much, and has no engine routes", async () => {
    const { post } = await helping({ embedder: wordy, summariser: false });
    const invalid = [400, "invalid_input"];
    const candidates = Array.from({ length: 9 }, () => HEARING.candidates[0]);
    const long = { ...HEARING.memory, text: "x".repeat(20_000) };
    for (const [answer, expected] of [
      [post("/v1/judge", { ...HEARING, candidates }), invalid],
      [post("/v1/judge", { ...HEARING, memory: long }), invalid],
      [post("/v1/judge", { ...HEARING, scope: ANA }), invalid],
      [post("/v1/judge", {}), invalid],
      [post("/v1/judge", HEARING, "guess"), [401, "unauthorized"]],
      [post("/v1/profile", { memories: MEMORIES, current: [{ text: "x", cites: [3] }] }), invalid],
      [post("/v1/profile", { memories: MEMORIES }), [501, "unsupported"]],
      [post("/v1/embed", { embedder: "wordy", texts: Array(65).fill("x") }), invalid],
      [post("/v1/embed", { embedder: "other", texts: ["x"] }), [409, "id_conflict"]],
      [post("/v1/scope/list", { scope: ANA }), [404, "not_found"]],
    ] as const) {
      expect(await outcomeOf(answer)).toEqual(expected);
    }
  });
});

describe("a client", () => {
  const token = "a-very-secret-token";

  async function scripted(answer: (request: Request) => Response) {
    const handler = vi.fn(async (request: Request) => answer(request));
    const { port, close } = await listen(handler);
    onTestFinished(() => close());
    return { handler, url: `http://127.0.0.1:${port}` };
  }

  it("follows no redirect", async () => {
    const elsewhere = await scripted(() => Response.json({ result: [] }));
    const { url } = await scripted(() => Response.redirect(`${elsewhere.url}/v1/judge`, 307));
    await expect(remoteJudge({ url, token }).judge(HEARING, { signal })).rejects.toThrow(
      "redirects",
    );
    expect(elsewhere.handler).not.toHaveBeenCalled();
  });

  it("never shows its token, even when the server repeats it", async () => {
    const { url, handler } = await scripted(({ headers }) => {
      const said = headers.get("authorization");
      return Response.json({ error: { code: said, message: said } }, { status: 500 });
    });
    const judge = remoteJudge({ url: `${url}/behind/`, token });
    const error = await judge.judge(HEARING, { signal }).catch((cause) => cause);
    expect(error).toMatchObject({ code: "model_unavailable", details: { status: 500 } });
    expect(handler.mock.lastCall![0].url).toBe(`${url}/behind/v1/judge`);
    expect(JSON.stringify([judge, error, error.message, error.cause])).not.toContain(token);

    for (const options of [
      { url: `http://me:${token}@127.0.0.1` },
      { url: `${url}?token=${token}` },
      { url: token },
      { url, token: `${token}\nx` },
      { url, apiKey: token },
    ]) {
      expect(() => remoteJudge(options)).toThrow(
        expect.objectContaining({
          code: "invalid_input",
          message: expect.not.stringContaining(token),
        }),
      );
    }
  });

  it("bundles for a browser", async () => {
    const { metafile } = await build({
      entryPoints: [inProject("src/remote.ts")],
      bundle: true,
      format: "esm",
      platform: "browser",
      write: false,
      metafile: true,
    });
    expect(Object.keys(metafile.inputs).filter((path) => path.includes("node_modules"))).toEqual(
      [],
    );
  });
});
