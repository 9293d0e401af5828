import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { Writable } from "node:stream";
import { json as readBody } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { Progress } from "../../src/hosts/cli/terminal/progress.ts";
import { WorkMeter } from "../../src/hosts/cli/work-meter.ts";
import { Capture, commandLine } from "./support.ts";

const SAID = "Ich wohne in Bergen";
const OBSERVE = ["observe", SAID, "--conversation", "c1", "--id", "m1"];

/** One reply that fits every step's schema. */
const REPLY = JSON.stringify({
  facts: [{ quote: SAID, text: "Wohnt in Bergen", kind: "identity" }],
  verdicts: [],
  lines: [],
  summary: "Über Bergen.",
});

/** A local server that speaks both APIs, and answers with whatever `script.reply` holds. */
async function serve(reply = REPLY) {
  const script = { reply, requests: [] };
  const server = createServer(async (incoming, response) => {
    const { url, headers } = incoming;
    script.requests.push({ url, headers, body: await readBody(incoming) });
    response.writeHead(200, { "content-type": "application/json" });
    response.end(
      JSON.stringify({
        choices: [{ message: { content: script.reply } }],
        content: [{ type: "text", text: script.reply }],
      }),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  const url = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(script, { url, flags: ["--model", "openai:m", "--model-url", url] });
}

describe("--model", () => {
  it.each([
    ["openai", "/chat/completions"],
    ["anthropic", "/v1/messages"],
  ])("learns through %s, with the key from the environment", async (api, url) => {
    const { within, texts } = await commandLine();
    const server = await serve();
    const env = { ANNALS_MODEL: "openai:overruled", ANNALS_MODEL_KEY: "made-up" };
    const flags = ["--model", `${api}:qwen3:8b`, "--model-url", server.url];
    expect(await within({ env })(...OBSERVE, ...flags)).toMatchObject({ code: 0, stderr: "" });
    expect(await texts()).toEqual(["Wohnt in Bergen"]);
    expect(server.requests[0]).toMatchObject({ url, body: { model: "qwen3:8b" } });
    const { headers } = server.requests[0];
    expect(headers.authorization ?? headers["x-api-key"]).toContain("made-up");
  });

  it("is read from the environment, unless none, and keeps a vendor's key from others", async () => {
    const { within } = await commandLine();
    const { url, requests } = await serve();
    const annals = within({
      env: { ANNALS_MODEL: "openai:m", ANNALS_MODEL_URL: url, OPENAI_API_KEY: "made-up" },
    });
    expect((await annals("remember", "Likes tea", "--model", "none")).code).toBe(0);
    expect(requests).toEqual([]);
    expect((await annals(...OBSERVE)).stdout).toContain("Wohnt in Bergen");
    expect(JSON.stringify(requests)).not.toContain("made-up");
  });

  it("with no key and no server is refused before anything is written", async () => {
    const { store, annals } = await commandLine();
    expect(await annals("screen", "Maps", "--model", "anthropic:m")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("ANNALS_MODEL_KEY or ANTHROPIC_API_KEY"),
    });
    expect(existsSync(store)).toBe(false);
  });

  it("is sent nothing by a command that reads, however long that takes", async () => {
    const { within, json } = await commandLine();
    const { flags, requests } = await serve();
    await json("observe", "Hello", "--conversation", "c0", "--id", "done");
    await json(...OBSERVE, ...flags, "--no-wait");

    const lines = ["status", "jobs", "profile", "recall Bergen", "context Bergen", "outcome done"];
    const codes = await Promise.all(
      lines.map(async (line) => {
        const stdout = new Writable({ write: (_, __, done) => void setTimeout(done, 1000) });
        return (await within({ stdout })(...line.split(" "), ...flags)).code;
      }),
    );
    expect(codes).toEqual(lines.map(() => 0));
    expect(requests).toEqual([]);
    expect(await json("jobs")).toEqual({ pending: 1, failed: [] });
  });

  it("is named as the judge of a conflict, with its reason as text", async () => {
    const { annals, json } = await commandLine();
    const verdicts = [{ candidate: 0, kind: "contradiction", reason: "Both\u202e cannot hold." }];
    const { flags } = await serve(JSON.stringify({ verdicts, lines: [] }));
    await json("remember", "Likes green tea");
    await json("remember", "Hates green tea", ...flags);
    expect((await annals("conflicts")).stdout).toMatch(
      /judged: contradiction with \w{8}, by .*openai:m.*: Both\\u202e cannot hold\.\n$/,
    );
  });
});

describe("a job that fails", () => {
  it("fails observe, warns other writes, and is put right by jobs --retry", async () => {
    const { annals, json, texts } = await commandLine();
    const server = await serve("not JSON");
    const flags = [...server.flags, "--summariser", "none"];
    expect(await annals(...OBSERVE, ...flags)).toEqual({
      code: 1,
      stdout: expect.stringMatching(/^Added message m1\nFailed\nm1 {2}.*JSON/),
      stderr: expect.stringMatching(/^error: 1 job failed.*\n.*annals jobs --retry.*\n$/),
    });
    expect((await annals("status")).stdout).toMatch(/Jobs .* 1 failed/);
    expect(await json("status")).not.toHaveProperty("failed");
    expect((await annals("jobs")).stdout).toMatch(/distil .*JSON.*\n +message c1\/m1 · /);
    expect(await annals("screen", "Maps", ...flags)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^warning: 1 job failed.*annals jobs --retry/),
    });
    const { code, stderr } = await annals("jobs", "--retry", "--json", ...flags);
    expect([code, JSON.parse(stderr).error.code]).toEqual([1, "job_failed"]);

    server.reply = REPLY;
    expect(await json("jobs", "--retry", ...flags)).toEqual({ pending: 0, failed: [] });
    expect(await texts()).toEqual(["Wohnt in Bergen"]);
  });
});

describe("the wait", () => {
  it("shows how many jobs are left", async () => {
    const stderr = Object.assign(new Capture(true), { columns: 80 });
    const meter = new WorkMeter(new Progress({ stderr, env: {} }), { byMeaning: false });
    const scope = { coverage: async () => ({}), jobs: async () => ({ pending: 3, failed: [{}] }) };
    const shown = async () => {
      while (!stderr.text.includes("Learning")) await delay(50);
    };
    await meter.follow(shown(), scope);
    expect(stderr.text).toMatch(/Learning .* 3 jobs left, 1 failed/);
  });
});
