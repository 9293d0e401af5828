import { describe, expect, it, onTestFinished, vi } from "vitest";
import { AnnalsError, type Reranker } from "../../src/index.ts";
import { CheckedReranker } from "../../src/projections/recall/reranker.ts";
import { unavailable } from "./support.ts";

const checked = (rerank: Reranker["rerank"], loadWaitMs?: number) =>
  new CheckedReranker({ id: "mine", rerank }, loadWaitMs);

const byLength: Reranker["rerank"] = async (_, texts) => texts.map(({ length }) => -length);

function holdTime() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

describe("a checked reranker", () => {
  it("passes on scores of any scale, and makes no call for no texts", async () => {
    const rerank = vi.fn<Reranker["rerank"]>(byLength);
    expect(await checked(rerank).scores("q", [])).toEqual([]);
    expect(await checked(rerank).scores("q", ["abc", "a"])).toEqual([-3, -1]);
    expect(rerank.mock.calls).toEqual([["q", ["abc", "a"], { signal: expect.any(AbortSignal) }]]);
  });

  it("takes a typed array", async () => {
    const reranker = checked(async () => Float32Array.of(2, 1) as never);
    expect(await reranker.scores("q", ["a", "b"])).toEqual([2, 1]);
  });

  it.each([
    [[1], /gave 1 scores for 2 texts/],
    [[1, Number.NaN], /not a finite number/],
    [[1, -Infinity], /not a finite number/],
    [[1, "2"], /not a finite number/],
    [Array(2), /not a finite number/],
    [undefined, /no list of scores/],
    [{ results: [1, 2] }, /no list of scores/],
  ])("refuses the answer %j", async (answer, why) => {
    const scores = checked(async () => answer as never).scores("q", ["a", "b"]);
    await expect(scores).rejects.toMatchObject(unavailable(why));
  });

  it.each([new Error("HTTP 503"), new AnnalsError("model_unavailable", "HTTP 503.")])(
    "names the cause when it throws %s",
    async (cause) => {
      const scores = checked(() => {
        throw cause;
      }).scores("q", ["a"]);
      const why = /^The reranker "mine" failed: HTTP 503\.$/;
      await expect(scores).rejects.toMatchObject({ ...unavailable(why), cause });
    },
  );

  it("gives up on one that never answers, and tells it so", async () => {
    holdTime();
    const rerank = vi.fn<Reranker["rerank"]>(() => new Promise(() => {}));
    const failure = checked(rerank)
      .scores("q", ["a"])
      .catch((error: unknown) => error);
    await vi.advanceTimersByTimeAsync(10_000);
    expect(await failure).toMatchObject(unavailable(/took over 10 s/));
    expect(rerank.mock.calls[0]![2].signal.aborted).toBe(true);
  });

  it("waits once for a slow load, lets it go on, and uses the model when it is there", async () => {
    holdTime();
    const reranker = checked(async (query, texts, options) => {
      await loaded;
      options.signal.throwIfAborted();
      return byLength(query, texts, options);
    }, 1000);
    const loaded = new Promise((resolve) => setTimeout(resolve, 60_000));
    const attempt = () => reranker.scores("q", ["ab"]).catch((error: unknown) => error);

    const first = attempt();
    await vi.advanceTimersByTimeAsync(1000);
    expect(await first).toMatchObject(unavailable(/still downloading or loading/));
    expect(await attempt()).toMatchObject(unavailable(/still downloading or loading/));
    await vi.advanceTimersByTimeAsync(60_000);
    expect(await attempt()).toEqual([-2]);
  });

  it("tries again after a load that failed", async () => {
    const rerank = vi.fn<Reranker["rerank"]>(byLength).mockRejectedValueOnce(new Error("offline"));
    const reranker = checked(rerank, 60_000);
    await expect(reranker.scores("q", ["a"])).rejects.toMatchObject(unavailable(/offline/));
    expect(await reranker.scores("q", ["a"])).toEqual([-1]);
  });
});
