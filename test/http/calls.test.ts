import { describe, expect, it, onTestFinished, vi } from "vitest";
import { AnnalsError } from "../../src/index.ts";
import { ANA, formOf, outcomeOf, served } from "./support.ts";

describe("calls", () => {
  it("take named fields, and give the library's result", async () => {
    const { annals, post } = await served();
    const fields = { scope: ANA, text: "Lives in Tromsø", options: { id: "home" } };
    const response = await post("/v1/scope/remember", fields);
    expect(response.headers.get("cache-control")).toBe("no-store");
    expect(await response.json()).toEqual({ result: await annals.scope(ANA).get("home") });
    expect(await (await post("/v1/scopes", "")).json()).toEqual({ result: { items: [ANA] } });
  });

  it("are the same through the client, errors included", async () => {
    const { annals, client } = await served();
    const [near, far] = [annals.scope(ANA), client.scope(ANA)];
    const old = await far.remember("Lives in Oslo");
    const next = await far.correct(old.id, "Lives in Bergen", { as: "update", id: "bergen" });
    expect(await far.history(next.id)).toEqual(await near.history("bergen"));
    expect(await far.list({ status: "all" })).toEqual(await near.list({ status: "all" }));
    expect(await far.timeline()).toEqual(await near.timeline());
    expect(await far.activity({ limit: 2 })).toEqual(await near.activity({ limit: 2 }));
    expect(await client.status()).toEqual(await annals.status());
    expect(await far.get("nope")).toBeUndefined();

    const error = await far.correct(old.id, "Lives in Bodø").catch((cause) => cause);
    expect(error).toBeInstanceOf(AnnalsError);
    expect(error).toMatchObject({ code: "already_retired", details: { successor: "bergen" } });
  });

  it("delete a message, a conversation and a whole scope", async () => {
    const { annals, client } = await served();
    const far = client.scope(ANA);
    const messages = ["a", "b", "c"].map((id) => ({ id, role: "user" as const, content: id }));
    await far.observe({ conversation: "chat", messages });
    await far.remember("Likes tea");
    expect(await far.forgetMessage("chat", "a")).toEqual({ memories: 0, messages: 1 });
    expect(await far.forgetConversation("chat")).toEqual({ memories: 0, messages: 2 });
    expect(await far.forgetAll()).toEqual({ memories: 1, messages: 0 });
    expect(await annals.scopes()).toEqual({ items: [] });
  });

  it("refuse what is malformed, and change nothing", async () => {
    const { annals, url, post } = await served({ jsonBytes: 1000 });
    const path = "/v1/scope/remember";
    const valid = { scope: ANA, text: "Likes tea" };
    const invalid = [400, "invalid_input"];
    const headers = { authorization: "Bearer owner", "content-type": "application/json" };
    const unmeasured = { body: new Blob([" ".repeat(2000)]).stream(), duplex: "half" };
    const notUtf8 = new Blob(['{"scope":{"user":"ana"},"text":"', Uint8Array.of(0xff), '"}']);

    for (const [answer, expected] of [
      [post(path, "{oops"), invalid],
      [post(path, "[]"), invalid],
      [post(path, notUtf8), invalid],
      [post(path, { text: "Likes tea" }), invalid],
      [post(path, { ...valid, text: 7 }), invalid],
      [post(path, { ...valid, learn: false }), invalid],
      [post(path, { ...valid, options: { learn: false } }), invalid],
      [post(`${path}?passphrase=x`, valid), invalid],
      [post(path, valid, "owner", { "content-type": "text/plain" }), [415, "invalid_input"]],
      [post(path, { ...valid, text: "x".repeat(2000) }), [413, "too_large"]],
      [fetch(url + path, { method: "POST", headers, ...unmeasured }), [413, "too_large"]],
      [fetch(url + path, { headers }), [405, "invalid_input"]],
      [post("/v1/scope/constructor", valid), [404, "not_found"]],
      [post("/v1/close", {}), [404, "not_found"]],
      [post("/v1/scope/forget", { scope: ANA, id: "nope" }), [404, "not_found"]],
    ] as const) {
      expect(await outcomeOf(answer)).toEqual(expected);
    }
    expect(await annals.scopes()).toEqual({ items: [] });
  });

  it("say so when the token is stale, or the server is gone", async () => {
    const { client, clientOf, close } = await served();
    await expect(clientOf("stale").scopes()).rejects.toMatchObject({
      code: "store_unavailable",
      message: "The access token is wrong or stale. Start it again.",
    });
    const onOutage = vi.fn();
    const onChange = vi.fn();
    onTestFinished(clientOf("owner", onOutage).subscribe(onChange));
    await vi.waitUntil(() => onChange.mock.calls.length > 0, 30_000);

    await close();
    const lost = { code: "store_unavailable", details: { reason: "unreachable" } };
    await expect(client.scopes()).rejects.toMatchObject(lost);
    await vi.waitFor(() => expect(onOutage.mock.lastCall).toMatchObject([lost]), 30_000);
  });
});

describe("access", () => {
  it("is refused without a known token", async () => {
    const { url, post } = await served();
    for (const path of ["/v1/scopes", "/v1/subscribe", "/v1/backup", "/v1/scope/import"]) {
      expect(await outcomeOf(post(path, {}, "guess"))).toEqual([401, "unauthorized"]);
      expect(await outcomeOf(fetch(url + path, { method: "POST" }))).toEqual([401, "unauthorized"]);
    }
  });

  it("keeps a token to its own scopes", async () => {
    const { annals, post, clientOf } = await served();
    const [ben, atlas] = [{ user: "ben" }, { ...ANA, project: "atlas" }];
    await annals.scope(ben).remember("Likes coffee");
    await clientOf("ana").scope(atlas).remember("Likes tea");
    expect(await clientOf("ana").scopes({ match: ANA })).toEqual({ items: [atlas] });

    const file = new File(["{}"], "a.json");
    for (const [path, body] of [
      ["/v1/scope/list", { scope: ben }],
      ["/v1/scope/export", { scope: ben }],
      ["/v1/scope/import", formOf({ scope: ben }, file)],
      ["/v1/scopes", {}],
      ["/v1/forgetScopes", { match: { project: "atlas" } }],
      ["/v1/backup", { options: { passphrase: "p" } }],
      ["/v1/log", { options: { scope: ben } }],
      ["/v1/restore", formOf({ options: { passphrase: "p" } }, file)],
      ["/v1/audit", {}],
    ] as const) {
      expect(await outcomeOf(post(path, body, "ana")), path).toEqual([403, "forbidden"]);
    }
    const withEmptyMatch = post("/v1/scope/list", { scope: ben }, "nobody");
    expect(await outcomeOf(withEmptyMatch)).toEqual([403, "forbidden"]);
  });
});

describe("changes", () => {
  const UNKNOWN = { scope: {}, type: "unknown" };

  it("come without their text, and only from scopes within reach", async () => {
    const { annals, clientOf } = await served();
    const heard: unknown[] = [];
    onTestFinished(clientOf("ana").subscribe((change) => heard.push(change)));
    await vi.waitFor(() => expect(heard).toEqual([UNKNOWN]), 30_000);

    await annals.scope({ user: "ben" }).remember("Likes coffee");
    await annals.scope(ANA).remember("Likes tea");
    await vi.waitUntil(() => heard.length >= 3, 30_000);
    expect(heard.slice(1)).toEqual([
      { scope: ANA, type: "scope.named" },
      { scope: ANA, type: "memory.saved" },
    ]);
  });

  it("do not pile up for a reader that lags, and end when it leaves", async () => {
    const { annals, handler, url } = await served();
    const unsubscribe = vi.fn();
    const subscribe = vi.spyOn(annals, "subscribe").mockReturnValue(unsubscribe);
    const init = { method: "POST", headers: { authorization: "Bearer owner" } };
    const reader = (await handler(new Request(`${url}/v1/subscribe`, init))).body!.getReader();
    await reader.read();

    const [tell] = subscribe.mock.lastCall!;
    for (let n = 0; n < 1000; n++)
      tell({ scope: { user: `u${n}` }, type: "memory.saved" } as never);
    expect(JSON.parse(new TextDecoder().decode((await reader.read()).value))).toEqual(UNKNOWN);
    await reader.cancel();
    expect(unsubscribe).toHaveBeenCalled();
  });
});
