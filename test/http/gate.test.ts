import { describe, expect, it, onTestFinished, vi } from "vitest";
import { type Access, withoutToken } from "../../src/hosts/http/access.ts";
import { Allowances, MAX_CALLERS } from "../../src/hosts/http/allowances.ts";
import { engineHandler, listen, type ServerOptions } from "../../src/hosts/http/index.ts";
import { Scope } from "../../src/scope.ts";
import { bytesOf } from "./samples.ts";
import { ANA, formOf, outcomeOf, served } from "./support.ts";

const APP = "https://app.example";

/** Calls the handler directly, as `Deno.serve` does, which also lets a test set any header. */
async function direct(options: ServerOptions) {
  const handler = engineHandler({ annals: (await served()).annals, ...options });
  return (headers: Record<string, string>, method = "POST", body?: object) =>
    handler(
      new Request("http://127.0.0.1/v1/scopes", {
        method,
        headers: { host: "127.0.0.1:7433", "content-type": "application/json", ...headers },
        body: JSON.stringify(body),
      }),
    );
}

describe("with no token", () => {
  it("programs on this machine are answered, and other names and sites are not", async () => {
    const send = await direct({ access: withoutToken("all"), origins: [APP] });
    for (const headers of [{}, { host: "localhost" }, { host: "[::1]:80" }, { origin: APP }])
      expect((await send(headers)).status).toBe(200);
    for (const headers of [
      { host: "rebound.example" },
      { host: "127.0.0.1.rebound.example", origin: APP },
      { origin: "https://other.example" },
      { origin: "http://localhost:3000" },
      { origin: "null" },
      { "sec-fetch-site": "cross-site" },
    ]) {
      expect(await outcomeOf(send(headers))).toEqual([403, "forbidden"]);
    }
  });
});

describe("CORS", () => {
  it("is offered to listed origins alone, errors included", async () => {
    const send = await direct({ access: () => undefined, origins: [APP] });
    const allowed = async (origin: string, method: string) => {
      const { status, headers } = await send({ origin }, method);
      return [status, headers.get("access-control-allow-origin")];
    };
    expect(await allowed(APP, "OPTIONS")).toEqual([204, APP]);
    expect(await allowed(APP, "POST")).toEqual([401, APP]);
    expect(await allowed("https://other.example", "OPTIONS")).toEqual([403, null]);
    expect(await allowed("https://other.example", "POST")).toEqual([401, null]);
  });
});

describe("a host's mistake", () => {
  it("in the options is refused", async () => {
    const { annals } = await served();
    const access = () => undefined;
    for (const options of [
      {},
      { access, origins: ["*"] },
      { access, limits: { rate: 1 } },
      { access, limits: { items: NaN } },
    ])
      expect(() => engineHandler({ annals, ...options } as never)).toThrow(
        expect.objectContaining({ code: "invalid_input" }),
      );
  });

  it("in `access` opens nothing", async () => {
    const tokens: Record<string, unknown> = { vague: [{ user: undefined }] };
    const access = ((token) =>
      token === "fails" ? Promise.reject(new Error("dsn")) : tokens[token]) as Access;
    const send = await direct({ access });
    const as = (token: string) =>
      send({ authorization: `Bearer ${token}` }, "POST", { options: { match: { team: "red" } } });
    expect(await outcomeOf(as("constructor"))).toEqual([401, "unauthorized"]);
    expect(await outcomeOf(as("vague"))).toEqual([403, "forbidden"]);
    expect(await outcomeOf(as("fails"))).toEqual([500, "internal"]);
    expect(await (await as("fails")).text()).not.toContain("dsn");
  });
});

describe("limits", () => {
  it("answer 429 to one token, and go on serving the others", async () => {
    const { annals, post } = await served({ requestsPerMinute: 1 });
    const remember = (text: string, token: string) =>
      post("/v1/scope/remember", { scope: ANA, text }, token);
    expect((await remember("First", "ana")).status).toBe(200);
    const refused = await remember("Second", "ana");
    expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
    expect(await outcomeOf(Promise.resolve(refused))).toEqual([429, "rate_limited"]);
    expect((await remember("Guess", "guess")).status).toBe(401);
    expect((await remember("Guess", "another")).status).toBe(429);
    expect((await remember("Third", "owner")).status).toBe(200);
    expect((await annals.scope(ANA).list()).items.map(({ text }) => text)).toEqual([
      "Third",
      "First",
    ]);
  });

  it("give an allowance back evenly, and remember a bounded number of callers", () => {
    let now = 0;
    const allowances = new Allowances({ requestsPerMinute: 120, openRequests: 1 }, () => now);
    allowances.spend("ana", 100);
    expect(() => allowances.spend("ana", 100)).toThrow("in 40 s");
    now += 40_000;
    allowances.spend("ana", 100);
    expect(() => allowances.spend("ana", 1)).toThrow("in 1 s");
    for (let n = 0; n < MAX_CALLERS; n++) allowances.spend(`u${n}`, 1);
    expect(() => allowances.spend("ana", 100)).not.toThrow();
  });

  it("count a slow call as many", async () => {
    const { post } = await served({ requestsPerMinute: 101 });
    expect([(await post("/v1/audit", {})).status, (await post("/v1/rebuild", {})).status]).toEqual([
      200, 429,
    ]);
  });

  it("count a subscription until its client leaves, and a download until it ends", async () => {
    const { post } = await served({ openRequests: 1 });
    await (await post("/v1/log", {})).text();
    const feed = await post("/v1/subscribe", {});
    expect([feed.status, (await post("/v1/status", {})).status]).toEqual([200, 429]);
    await feed.body!.cancel();
    await vi.waitUntil(async () => (await post("/v1/status", {})).ok, 30_000);
  });

  it("refuse an option that would cost too much, and change nothing", async () => {
    const { annals, post } = await served();
    const many = Array.from({ length: 1001 }, (_, n) => `${n}`);
    const messages = many.map((content) => ({ role: "user", content }));
    const backup = await (await bytesOf(annals.backup({ passphrase: "p", workFactor: 10 }))).text();
    const costly = new File([backup.replace(/ 10\n/, " 20\n")], "costly.age");
    for (const [path, body] of [
      ["/v1/backup", { options: { passphrase: "p", workFactor: 20 } }],
      ["/v1/restore", formOf({ options: { passphrase: "p" } }, costly)],
      ["/v1/scope/recall", { scope: ANA, query: "tea", options: { limit: 1e9 } }],
      ["/v1/scopes", { options: { match: { ["k".repeat(5000)]: "v" } } }],
      ["/v1/scope/outcome", { scope: ANA, messageIds: many }],
      ["/v1/scope/observe", { scope: ANA, input: { conversation: "c", messages } }],
    ] as const) {
      expect(await outcomeOf(post(path, body)), path).toEqual([413, "too_large"]);
    }
    const deep = `${"[".repeat(200_000)}${"]".repeat(200_000)}`;
    for (const rest of [
      `"text":${deep}`,
      `"text":"x","options":{"metadata":{"a":${deep}}}`,
      `"text":"x","options":{"entities":${deep}}`,
    ]) {
      const { status } = await post("/v1/scope/remember", `{"scope":{"user":"ana"},${rest}}`);
      expect([400, 413]).toContain(status);
    }
    expect(await annals.scopes()).toEqual({ items: [] });
  });
});

describe("closing", () => {
  it("finishes a request under way, ends subscriptions, and takes no more", async () => {
    const { post, close } = await served();
    let finish: ((entities: never[]) => void) | undefined;
    const slow = vi
      .spyOn(Scope.prototype, "entities")
      .mockImplementation(() => new Promise((resolve) => (finish = resolve)));
    onTestFinished(() => slow.mockRestore());
    const feed = await post("/v1/subscribe", {});
    const answer = post("/v1/scope/entities", { scope: ANA });
    await vi.waitUntil(() => finish, 30_000);

    const closing = close({ graceMs: 600_000 });
    expect(await feed.text()).toContain("unknown");
    finish!([]);
    expect(await (await answer).json()).toEqual({ result: [] });
    await closing;
    await expect(post("/v1/status", {})).rejects.toThrow("fetch failed");
  });

  it("breaks off a request that outlasts the grace", async () => {
    const handler = vi.fn(() => new Promise<Response>(() => {}));
    const { port, close } = await listen(handler);
    const answer = fetch(`http://127.0.0.1:${port}`).catch(() => "broken off");
    await vi.waitUntil(() => handler.mock.calls.length, 30_000);
    await close({ graceMs: 1 });
    expect(await answer).toBe("broken off");
  });
});
