import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { type IncomingMessage, request } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { scratchFolder } from "../files.ts";
import { startUi } from "../http/ui-process.ts";
import { Capture, commandLine } from "./support.ts";

/** Not `fetch`, which will not send a Host of the caller's choosing. */
async function ask(url: URL, path: string, headers = {}, body?: object) {
  const sending = request(new URL(path, url), {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", ...headers },
  }).end(body && JSON.stringify(body));
  const [response] = (await once(sending, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

/** In this process, until `stop`. */
async function ui(argv: string[] = [], { terminal = false, env = {} } = {}) {
  const cli = await commandLine();
  const interruption = new AbortController();
  const stdout = new Capture(terminal);
  const { signal } = interruption;
  const ended = cli.within({ stdout, signal, env: { NO_COLOR: "1", ...env } })("ui", ...argv);
  const stop = () => {
    interruption.abort();
    return ended;
  };
  onTestFinished(() => stop().then(() => {}));
  const url = new URL(await vi.waitUntil(() => /http:\S+/.exec(stdout.text)?.[0], 60_000));
  const bearer = { authorization: `Bearer ${url.hash.replace("#token=", "")}` };
  return { ...cli, url, bearer, stop };
}

describe("annals ui", () => {
  it("serves its page to anyone here, and data only for its token", async () => {
    const { url, bearer } = await ui(["--scope", "user=ana"]);
    expect(url.href).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{43}$/);
    expect(await ask(url, "/")).toMatchObject({
      status: 200,
      body: expect.stringMatching(/<main/),
    });
    expect(JSON.parse((await ask(url, "/session", bearer, {})).body)).toEqual({
      result: { scope: { user: "ana" } },
    });

    const other = await ui();
    for (const path of ["/session", "/v1/scopes", "/v1/subscribe"]) {
      expect((await ask(url, path, {}, {})).status).toBe(401);
      expect((await ask(url, path, other.bearer, {})).status).toBe(401);
    }
  });

  it("refuses other hosts and other sites, even with the token", async () => {
    const { url, bearer, texts } = await ui();
    const remember = async (headers: object) => {
      const fields = { scope: { user: "me" }, text: "Likes tea" };
      return (await ask(url, "/v1/scope/remember", { ...bearer, ...headers }, fields)).status;
    };
    for (const headers of [
      { host: `rebound.example:${url.port}` },
      { host: `localhost.rebound.example:${url.port}` },
      { origin: "https://other.example" },
      { origin: "http://127.0.0.1:1" },
      { origin: "null" },
      { "sec-fetch-site": "cross-site" },
      { "sec-fetch-site": "same-site" },
    ]) {
      expect(await remember(headers)).toBe(403);
      expect((await ask(url, "/page.js", headers)).status).toBe(403);
    }
    expect(await texts()).toEqual([]);

    const link = { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" };
    expect((await ask(url, "/", link)).status).toBe(200);
    expect((await ask(url, "/", { ...link, "sec-fetch-dest": "iframe" })).status).toBe(403);
    expect(await remember({ origin: url.origin, "sec-fetch-site": "same-origin" })).toBe(200);
    expect(await texts()).toEqual(["Likes tea"]);
  });

  it("sends its strict headers with every answer, and none for CORS", async () => {
    const { url, bearer } = await ui();
    for (const { headers } of [
      await ask(url, "/"),
      await ask(url, "/nothing"),
      await ask(url, "/v1/scopes", bearer, {}),
      await ask(url, "/v1/scopes", { origin: "https://other.example" }, {}),
    ]) {
      expect(headers).toMatchObject({
        "content-security-policy": expect.stringMatching(/^default-src 'none'; script-src 'self';/),
        "cache-control": "no-store",
        "x-content-type-options": "nosniff",
        "x-frame-options": "DENY",
      });
      expect(Object.keys(headers).filter((name) => name.startsWith("access-control"))).toEqual([]);
    }
  });

  it("learns in the background", async () => {
    const { url, bearer, texts } = await ui();
    const input = { conversation: "c", messages: [{ role: "user", content: "I live in Bergen." }] };
    await ask(url, "/v1/scope/observe", bearer, { scope: { user: "me" }, input });
    const learned = { timeout: 60_000, interval: 200 };
    await expect.poll(() => texts(), learned).toEqual(["I live in Bergen."]);
  });

  it("opens the browser through a private file, and removes that", async () => {
    const folder = await scratchFolder();
    const [browser, given] = [join(folder, "browser"), join(folder, "given")];
    await writeFile(browser, `#!/bin/sh\nprintf %s "$*" > "${given}"\n`, { mode: 0o700 });
    const { url, stop } = await ui([], { terminal: true, env: { BROWSER: browser } });

    const read = () => readFile(given, "utf8").catch(() => "");
    const file = fileURLToPath(await vi.waitUntil(read, 60_000));
    expect(await readFile(file, "utf8")).toContain(`url=${url.href}"`);
    expect((await stat(dirname(file))).mode & 0o777).toBe(0o700);
    expect((await stop()).code).toBe(0);
    expect(existsSync(dirname(file))).toBe(false);
  });

  it("explains a busy port, and refuses options that make no sense", async () => {
    const { annals } = await commandLine();
    const squatter = createServer().listen(0, "127.0.0.1");
    await once(squatter, "listening");
    onTestFinished(() => void squatter.close());
    const { port } = squatter.address() as AddressInfo;
    expect(await annals("ui", "--port", String(port))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`port ${port}: another program is using it.`),
    });
    expect((await annals("ui", "--port", "70000")).code).toBe(2);
    expect((await annals("ui", "--no-wait")).code).toBe(2);
  });

  it.each(["SIGINT", "SIGTERM"] as const)(
    "ends cleanly on %s with streams open",
    async (signal) => {
      const { store, json } = await commandLine();
      const { url, token, stop } = await startUi(store);
      onTestFinished(() => stop("SIGKILL").then(() => {}));
      const headers = { authorization: `Bearer ${token}` };
      const stalled = request(new URL("/v1/restore", url), {
        method: "POST",
        headers: { ...headers, "content-type": "multipart/form-data; boundary=b" },
      }).on("error", () => {});
      stalled.write("--b\r\n");
      const { body } = await fetch(new URL("/v1/subscribe", url), { method: "POST", headers });
      const changes = body!.pipeThrough(new TextDecoderStream()).getReader();

      await json("remember", "Likes tea", "--no-wait");
      for (let heard = ""; !heard.includes("memory.saved");) heard += (await changes.read()).value;
      expect(await stop(signal)).toEqual({ code: 0, stderr: "" });
    },
  );
});
