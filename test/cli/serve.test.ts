import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { json as jsonOf } from "node:stream/consumers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openApiText } from "../../src/hosts/http/openapi/document.ts";
import { listen } from "../../src/hosts/http/index.ts";
import { toyModel, writeModel } from "../embedders/toy-model.ts";
import { inProject, scratchFolder } from "../files.ts";
import { HEARING, MEMORIES } from "../http/stateless-support.ts";
import { ANA, outcomeOf, poster } from "../http/support.ts";
import { Capture, commandLine } from "./support.ts";

const [TOKEN, OTHER] = ["0123456789abcdef-first", "0123456789abcdef-second"];

type CommandLine = Awaited<ReturnType<typeof commandLine>>;

async function serving({ within }: CommandLine, env: Record<string, string>, ...argv: string[]) {
  const [stdout, stopping] = [new Capture(), new AbortController()];
  const run = within({ stdout, env, signal: stopping.signal });
  const ended = run("serve", "--json", "--port", "0", ...argv);
  onTestFinished(async () => {
    stopping.abort();
    await ended;
  });
  await vi.waitUntil(() => stdout.text, 60_000);
  const { url } = JSON.parse(stdout.text);
  return { url, post: poster(url) };
}

/** From source, in a process of its own. */
async function spawned(env: Record<string, string>, ...argv: string[]) {
  const main = inProject("src/hosts/cli/main.ts");
  const child = spawn(
    process.execPath,
    ["--import", "tsx", main, "serve", "--json", "--port", "0", ...argv],
    {
      cwd: inProject("."),
      env: { PATH: process.env.PATH, NODE_NO_WARNINGS: "1", ...env },
    },
  );
  onTestFinished(() => void child.kill("SIGKILL"));
  const output = new Capture();
  for (const stream of [child.stdout, child.stderr]) stream.pipe(output, { end: false });
  const closed = once(child, "close");
  await vi.waitUntil(() => output.text, 110_000);
  const { url } = JSON.parse(output.text);
  const stop = async () => {
    child.kill("SIGTERM");
    return { code: (await closed)[0], output: output.text };
  };
  return { url, stop, post: poster(url) };
}

describe("annals serve", () => {
  it("serves loopback with no token, to no other site", async () => {
    const { url, post } = await serving(await commandLine(), {}, "--scope", "user=ana");
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const list = (scope: object, headers = {}) => post("/v1/scope/list", { scope }, "", headers);
    expect(await (await list(ANA)).json()).toEqual({ result: { items: [] } });
    expect((await list({ user: "ben" })).status).toBe(403);
    expect((await list(ANA, { origin: "https://other.example" })).status).toBe(403);
    const rebound = request(`${url}/openapi.json`, { headers: { host: "rebound.example" } }).end();
    expect((await once(rebound, "response"))[0].resume().statusCode).toBe(403);
  });

  it("takes tokens from a file and from the environment", async () => {
    const line = await commandLine();
    const file = join(line.folder, "tokens.json");
    await writeFile(file, JSON.stringify({ [TOKEN]: [ANA] }));
    const { post } = await serving(line, { ANNALS_TOKEN: OTHER }, "--tokens", file, "--rate", "2");
    const statusOf = async (user: string, token: string) =>
      (await post("/v1/scope/list", { scope: { user } }, token)).status;
    expect(await statusOf("ana", TOKEN)).toBe(200);
    expect(await statusOf("ben", TOKEN)).toBe(403);
    expect(await statusOf("ana", TOKEN)).toBe(429);
    expect(await statusOf("ben", OTHER)).toBe(200);
    expect(await statusOf("ana", "")).toBe(401);
  });

  it("refuses an unsafe start before it listens or makes a store, and shows no token", async () => {
    const { within, folder } = await commandLine();
    const files = [
      `{"${TOKEN}": `,
      "{}",
      `{"${TOKEN}": [{}]}`,
      `{"${TOKEN}": true}`,
      '{"short": "all"}',
    ];
    for (const [index, text] of files.entries()) await writeFile(join(folder, `${index}`), text);
    const cases: [Record<string, string>, string[], string][] = [
      [{}, ["--host", "0.0.0.0"], "needs a token"],
      [{}, ["--host", "::", "--stateless"], "needs a token"],
      [{}, ["--host", ""], "--host is empty"],
      [{ ANNALS_TOKEN: "" }, [], "16 or more"],
      [{}, ["--origin", "*"], "--origin"],
      [{}, ["--stateless", "--store", folder], "opens no store"],
      ...files.map((_, index): (typeof cases)[number] => [
        {},
        ["--tokens", join(folder, `${index}`)],
        "tokens file",
      ]),
    ];
    for (const [env, argv, cause] of cases) {
      const { code, stderr } = await within({ env })("serve", "--port", "0", ...argv);
      expect([code, stderr], argv.join(" ")).toEqual([2, expect.stringContaining(cause)]);
      expect(stderr).not.toContain(TOKEN);
    }
    expect(await readdir(folder)).not.toContain("store");
  });

  it("says when its port is taken", async () => {
    const { port, close } = await listen(async () => new Response());
    onTestFinished(() => close());
    const { code, stderr } = await (await commandLine()).annals("serve", "--port", `${port}`);
    expect([code, stderr]).toEqual([1, expect.stringContaining("another program")]);
  });

  it("prints its OpenAPI description", async () => {
    const { stdout } = await (await commandLine()).annals("serve", "--openapi");
    expect(stdout).toBe(openApiText());
  });

  it("on SIGTERM, finishes a write under way and closes the store", async () => {
    const { store, texts } = await commandLine();
    const { url, stop, post } = await spawned({ ANNALS_STORE: store, ANNALS_EMBEDDER: "none" });
    const feed = await post("/v1/subscribe", {});
    const headers = { "content-type": "application/json", expect: "100-continue" };
    const writing = request(`${url}/v1/scope/remember`, { method: "POST", headers });
    await once(writing, "continue");

    const stopped = stop();
    await feed.text();
    writing.end(JSON.stringify({ scope: { user: "me" }, text: "Likes tea" }));
    const [response] = await once(writing, "response");
    expect(await jsonOf(response)).toMatchObject({ result: { text: "Likes tea" } });
    expect((await stopped).code).toBe(0);
    expect(await readdir(store)).not.toContain("memory.sqlite3-wal");
    expect(await texts()).toEqual(["Likes tea"]);
  });

  it("--stateless writes nothing to disk or logs, even when its model fails", async () => {
    const folder = await scratchFolder();
    const model = await writeModel(join(folder, "model"), toyModel());
    const home = join(folder, "home");
    await mkdir(home);
    const echoing = await listen(async (sent) => new Response(await sent.text(), { status: 403 }));
    onTestFinished(() => echoing.close());
    const { url, stop, post } = await spawned(
      { HOME: home, TMPDIR: home, ANNALS_STORE: join(home, "store"), TSX_DISABLE_CACHE: "1" },
      "--stateless",
      `--embedder=${model}`,
      "--model=openai:scripted",
      `--model-url=http://127.0.0.1:${echoing.port}`,
    );

    const failed = [503, "model_unavailable"];
    expect(await outcomeOf(post("/v1/judge", HEARING))).toEqual(failed);
    expect(await outcomeOf(post("/v1/profile", { memories: MEMORIES }))).toEqual(failed);
    expect((await post("/v1/judge", { memory: "I like tea" })).status).toBe(400);
    const { error } = await (await post("/v1/embed", { embedder: "?", texts: ["cat"] })).json();
    const embedded = await post("/v1/embed", { embedder: error.details.embedder, texts: ["cat"] });
    expect(await embedded.json()).toEqual({ result: [[0, 0, 1, 0, 0]] });

    expect(await stop()).toEqual({ code: 0, output: `${JSON.stringify({ url })}\n` });
    const entries = await readdir(home, { recursive: true, withFileTypes: true });
    expect(entries.filter((entry) => entry.isFile())).toEqual([]);
  });
});
