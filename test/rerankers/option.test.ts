import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { settingsOf } from "../../src/hosts/cli/settings.ts";
import { openAnnals } from "../../src/index.ts";
import { platform } from "../../src/node-platform.ts";
import { openOn } from "../../src/open.ts";
import { openReranker } from "../../src/reranking.ts";
import { commandLine } from "../cli/support.ts";
import { localHub, MODEL, WEIGHTS } from "../embedders/local-hub.ts";
import { toyCrossEncoder } from "./toy-cross-encoder.ts";

const plain = { store: ":memory:", embedder: false } as const;
const rerank = async (_: string, texts: string[]) => texts.map(() => 1);

describe("the reranker option", () => {
  it.each([
    [undefined, []],
    [false, []],
    [{ id: "mine", rerank }, []],
    [true, [undefined]],
    ["owner/model", ["owner/model"]],
  ])("given %j, opens and closes the on-device models %j", async (reranker, models) => {
    const closed: unknown[] = [];
    const own = (model: string | undefined) => ({
      id: "own",
      rerank,
      close: async () => void closed.push(model),
    });
    const annals = await openOn({ ...platform, reranker: own }, { ...plain, reranker });
    await annals.close();
    expect(closed).toEqual(models);
  });

  it("keeps the destination of a remote one", () => {
    const remote = { id: "mine", destination: "https://rerank.example", rerank };
    expect(openReranker(platform, remote, undefined).reranker.destination).toBe(remote.destination);
  });

  it.each([" ", 1, null, rerank, { rerank }, { id: "a" }, { id: "a", rerank, destination: 1 }])(
    "refuses %j",
    async (reranker) => {
      await expect(openAnnals({ ...plain, reranker: reranker as never })).rejects.toMatchObject({
        code: "invalid_input",
        message: expect.stringMatching(/reranker.*\{ id, rerank \}/s),
      });
    },
  );
});

describe("--reranker", () => {
  it.each([
    [{}, {}, false],
    [{ reranker: true }, {}, true],
    [{}, { ANNALS_RERANKER: "default" }, true],
    [{}, { ANNALS_RERANKER: " " }, false],
    [{}, { ANNALS_RERANKER: "owner/model" }, "owner/model"],
    [{ reranker: "none" }, { ANNALS_RERANKER: "default" }, false],
  ] as const)("reads %j and %j as %j", (flags, env, expected) => {
    expect(settingsOf({ wait: true, ...flags } as never, env).reranker).toBe(expected);
  });

  it.each([[["--reranker", "recall", "ferry"]], [["recall", "--reranker", "the", "ferry"]]])(
    "does not take the next word of %j for a model",
    async (argv) => {
      const { code, stderr } = await (await commandLine()).annals(...argv);
      expect(code).toBe(2);
      expect(stderr).toMatch(/put --reranker last/);
    },
  );

  it("downloads the model for a search, and not for a write", async () => {
    const { annals, folder } = await commandLine();
    const hub = await localHub(toyCrossEncoder());
    vi.stubEnv("ANNALS_MODEL_CACHE", folder);
    expect((await annals("remember", "Has a cat", "--reranker", MODEL)).code).toBe(0);
    expect(hub.requests).toEqual([]);

    const { code, stdout } = await annals("recall", "cat", "--reranker", MODEL);
    expect([code, stdout]).toEqual([0, expect.stringContaining("Has a cat")]);
    expect(existsSync(join(folder, MODEL, WEIGHTS))).toBe(true);
  });
});
