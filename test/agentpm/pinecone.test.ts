/** Pinecone's own SDK, against a server on loopback. */
import { inspect } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  because,
  expectLocalAnswers,
  knowledgeContract,
  load,
  loaded,
  NAME,
  pets,
  requestOf,
  serving,
} from "../servers/knowledge-contract.ts";
import { KEY, pineconeServer } from "./pinecone-server.ts";

const UPSERT = "POST /vectors/upsert";
const env = { PINECONE_API_KEY: KEY };
const failure = (words: string) => ({ stdout: "", stderr: expect.stringContaining(words) });

async function pinecone(index = {}, parameters = "") {
  const server = await pineconeServer(index);
  const records = () => server.namespaces.get(`annals:${NAME}@1.0.0`)!;
  const writes = () => server.requests.filter((route) => /upsert|delete/.test(route));
  const first = () => records().get("0")!;
  return {
    server,
    writes,
    url: `${server.url}${parameters}`,
    env,
    secret: KEY,
    snapshot: async () => structuredClone([server.namespaces, writes()]),
    damage: {
      remove: async () => records().delete("0"),
      copy: async () => records().set("extra", { ...first(), id: "extra" }),
      reword: async () => (first().metadata.chunk = first().metadata.chunk!.replace("Adv", "V")),
      move: async () => (first().values = [0, 0, 0.61, 0.8, 0]),
    },
  };
}

knowledgeContract(pinecone, { own: "@pinecone-database/pinecone", other: "pg" });

describe("a load", () => {
  it("works on an index that compares by dotproduct", async () => {
    const subject = await pinecone({ metric: "dotproduct" });
    await loaded(subject, pets());
    await expectLocalAnswers(subject, pets());
  });

  it("keeps each request under Pinecone's size limit", async () => {
    const subject = await pinecone();
    const chunks = (pets().chunks as object[]).map((one) => ({ ...one, text: "é".repeat(19_000) }));
    await loaded(subject, pets(60, { chunks }));
    expect(subject.writes()).toEqual([UPSERT, UPSERT]);
  });

  it("that stops half way is not attested, and can be run again", async () => {
    const subject = await pinecone();
    subject.server.intercept = () => (subject.writes().length > 1 ? 403 : undefined);
    expect(await load(subject, pets(1200))).toMatchObject(failure("HTTP 403"));
    subject.server.intercept = () => undefined;
    expect((await serving(subject, pets(1200))).attested).toMatchObject(
      because("holds 1000 chunks, and the package has 1200"),
    );
    await loaded(subject, pets(1200));
    expect((await serving(subject, pets(1200))).attested).toMatchObject({ ready: true });
  });

  it("that is cancelled while replacing a corpus of the same size leaves neither attested", async () => {
    const subject = await pinecone();
    const [old, next] = [pets(1200), pets(1200, { sources: [{ id: "vet" }, { id: "bare" }] })];
    await loaded(subject, old);
    const cancel = new AbortController();
    subject.server.intercept = (route) => {
      if (route === UPSERT) cancel.abort();
    };
    expect((await load(subject, next, cancel.signal)).code).toBe(130);
    for (const fixture of [old, next])
      expect((await serving(subject, fixture)).attested).toMatchObject(because("corpus hash"));
  });

  it("waits for its writes to show, and says so if they do not", async () => {
    const subject = await pinecone();
    const { server } = subject;
    server.isLagging = true;
    const hasty = { env, url: `${server.url}&settle_ms=1` };
    expect(await load(hasty, pets())).toMatchObject(failure("run the command again"));
    let looks = 0;
    server.intercept = () => {
      if (subject.writes().length > 1 && ++looks > 4) server.catchUp();
    };
    await loaded(subject, pets());
    expect((await serving(subject, pets())).attested).toMatchObject({ ready: true });
  });

  it.each([
    [{ dimension: 3 }, pets(), "needs a dense index of 5 dimensions"],
    [{ metric: "euclidean" }, pets(), "the metric euclidean"],
    [{}, pets(1, { vectors: [[0, 0, 0, 0, 0]] }), "a vector of zeros"],
    [{}, pets(1, { sources: [{ id: "bare", title: "x".repeat(41_000) }] }), "Split it"],
  ])("is refused before any write if the index cannot take it (%#)", async (index, one, why) => {
    const subject = await pinecone(index);
    expect(await load(subject, one)).toMatchObject(failure(why));
    expect(subject.writes()).toEqual([]);
  });
});

describe("a fault of the service", () => {
  it("is outlasted if it passes, and is retryable if it does not", async () => {
    const subject = await pinecone({}, "&reconnect_ms=2000");
    await loaded(subject, pets());
    const { runtime } = await serving(subject, pets());
    const faults = [429, 503];
    subject.server.intercept = () => faults.shift();
    expect((await runtime.retrieve(requestOf())).results).toHaveLength(4);
    subject.server.intercept = () => 503;
    await expect(runtime.retrieve(requestOf())).rejects.toMatchObject({
      message: expect.stringContaining("HTTP 503"),
      details: { wireCode: "knowledge_runtime_failed", retryable: true },
    });
  });

  it("is reported if it never answers", async () => {
    const subject = await pinecone({}, "&timeout_ms=100");
    subject.server.intercept = () => "silence";
    expect((await serving(subject, pets())).attested).toMatchObject(because("timeout"));
  });

  it("is reported if it redirects, and the key does not follow", async () => {
    const subject = await pinecone();
    subject.server.intercept = () => 307;
    expect((await serving(subject, pets())).attested).toMatchObject(because("HTTP 307"));
    expect(subject.server.requests).toEqual(["GET /indexes/guides"]);
  });

  it("is reported if the index is missing, and none is created", async () => {
    const { server } = await pinecone();
    const url = server.url.replace("guides", "other");
    expect(await load({ url, env }, pets())).toMatchObject(failure("create it"));
    expect(server.requests).toEqual(["GET /indexes/other"]);
  });
});

describe("the key", () => {
  it("is not shown when it is refused", async () => {
    const place = { url: (await pinecone()).url, env: { PINECONE_API_KEY: "pcsk_wrong" } };
    const { runtime, attested } = await serving(place, pets());
    const error = await runtime.retrieve(requestOf()).catch((thrown: unknown) => thrown);
    expect(attested).toMatchObject(because("Check PINECONE_API_KEY"));
    const said = [attested, error, runtime, await load(place, pets())];
    expect(inspect(said, { depth: 20 })).not.toContain("pcsk_wrong");
  });

  it("is not in the SDK's debugging output", async () => {
    const debug = vi.spyOn(console, "debug").mockImplementation(() => undefined);
    onTestFinished(() => debug.mockRestore());
    const { url } = await pinecone();
    await serving({ url, env: { ...env, PINECONE_DEBUG_CURL: "1" } }, pets());
    expect(inspect(debug.mock.calls)).toContain("curl");
    expect(inspect(debug.mock.calls)).not.toContain(KEY);
  });
});

describe("the address", () => {
  it("may leave its host to the environment", async () => {
    const { origin } = await pineconeServer();
    const place = { url: "pinecone://guides", env: { ...env, PINECONE_CONTROLLER_HOST: origin } };
    expect(await loaded(place, pets())).toContain("into pinecone://guides");
  });

  it.each([
    ["pinecone://guides", env, "Name Pinecone's host"],
    ["pinecone://guides?host=ORIGIN", {}, "PINECONE_API_KEY is not set"],
    ["pinecone://guides?host=ORIGIN", { PINECONE_API_KEY: `${KEY}\nx` }, "has a character"],
    [`pinecone://${KEY}@guides?host=ORIGIN`, env, "takes no key"],
    [`pinecone://${KEY}?host=ORIGIN`, env, "Write the address as"],
    [`pinecone://guides?host=ORIGIN&api_key=${KEY}`, env, "unknown parameter"],
    ["pinecone://guides?host=ORIGIN/v1", env, "must be an origin"],
    ["pinecone://guides?host=ORIGIN&settle_ms=soon", env, "settle_ms"],
    ["a-folder", env, "postgres:// or pinecone://"],
  ])("%s is refused with no request (%#)", async (address, variables, why) => {
    const { origin } = await pineconeServer();
    // Should a check be lost, the request still goes nowhere.
    const fetching = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No network"));
    onTestFinished(() => fetching.mockRestore());
    const result = await load({ url: address.replace("ORIGIN", origin), env: variables }, pets());
    expect(result).toMatchObject(failure(why));
    expect(result.stderr).not.toContain(KEY);
    expect(fetching).not.toHaveBeenCalled();
  });
});
