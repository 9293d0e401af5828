import { describe, expect, it, onTestFinished, vi } from "vitest";
import { streamOf } from "../../src/domain/keys.ts";
import { ROUTES } from "../../src/hosts/http/routes.ts";
import { AnnalsError } from "../../src/index.ts";
import { bytesOf, fill, samples } from "./samples.ts";
import { ANA, formOf, outcomeOf, served } from "./support.ts";

const BEN = { user: "ben" };
const SECRET = "zanzibar";

/** Two servers on which Ana has the same. Ben is on the first alone. */
async function worlds() {
  const [shared, alone] = [await served(), await served()];
  const files = await fill(shared.annals, BEN, "ben", SECRET);
  for (const { annals } of [shared, alone]) {
    await fill(annals, ANA, "ana", "marzipan");
    for (const project of ["a", "b"]) await annals.scope({ ...ANA, project }).remember("Likes tea");
  }
  const bensLog = async () => (await shared.annals.scope(BEN).events({ limit: 1000 })).items;

  /** Ana's answer, once it is known to be the same on both, but for random ids and times. */
  async function ask(path: string, body: object) {
    const [here, there] = await Promise.all(
      [shared, alone].map(async ({ post }) => {
        const response = await post(path, body, "ana");
        const type = response.headers.get("content-type");
        const whole = await response.text();
        // A backup is encrypted with a random key, and progress comes as fast as it is read.
        const text = whole.startsWith("age-")
          ? "a backup"
          : whole.replaceAll(/^\{"progress".*\n/gm, "");
        const plain = text.replaceAll(/[\da-f]{32,}|\d{4}-\d\d-\d\d[T ][\d:.]+Z?|\d{13}/g, "…");
        return { status: response.status, type, plain };
      }),
    );
    expect(here, path).toEqual(there);
    return here!;
  }
  return { shared, files, ask, bensLog };
}

describe("Ana's token", () => {
  it("is refused at Ben's scope by every route, whether or not he exists", async () => {
    const { files, ask, bensLog } = await worlds();
    const before = await bensLog();
    for (const { path, body } of samples(BEN, "ben", files)) {
      expect((await ask(path, body)).status, path).toBe(403);
    }
    expect(await bensLog()).toEqual(before);
  });

  it("finds and changes nothing of his by his ids or his files, at her own scope", async () => {
    const { files, ask, bensLog } = await worlds();
    const before = await bensLog();
    const refused: string[] = [];
    let hasImported = false;
    for (const { path, body } of samples(ANA, "ben", files)) {
      const { status, plain } = await ask(path, body);
      if (status === 403) refused.push(path);
      // The export that she uploads is hers to read, and goes into her own scope.
      hasImported ||= path.endsWith("/import");
      if (!hasImported) expect(plain, path).not.toContain(SECRET);
    }
    expect(refused).toEqual(
      ["audit", "idle", "rebuild", "restore", "status"].map((n) => `/v1/${n}`),
    );
    expect(await bensLog()).toEqual(before);
  });

  it("cannot widen a call by leaving out or disguising the scope", async () => {
    const { files, ask, bensLog } = await worlds();
    const before = await bensLog();
    const disguises = [undefined, null, {}, [ANA], "ana", { user: ["ana"] }, { User: "ana" }];
    disguises.push(JSON.parse('{ "__proto__": { "user": "ana" } }'));
    for (const keys of disguises) {
      for (const { path, body } of samples(keys as never, "ben", files)) {
        // The scope's calls share one check, which the first test shows that each has.
        if (path.startsWith("/v1/scope/") && !/list|export|import/.test(path)) continue;
        expect((await ask(path, body)).status, path).toBe(403);
      }
    }
    expect(await bensLog()).toEqual(before);
  });

  it("gets only her own from cursors, even those that name his stream", async () => {
    const { ask } = await worlds();
    for (const cursor of [streamOf(BEN), "0".repeat(32), "f".repeat(32), streamOf(ANA)]) {
      const { status, plain } = await ask("/v1/scopes", { options: { match: ANA, cursor } });
      expect([status, plain.includes("ben")]).toEqual([200, false]);
    }
    const { clientOf, annals } = await served();
    for (let n = 0; n < 20; n++)
      await annals.scope({ user: n % 4 ? `u${n}` : "ana", n: `${n}` }).remember("Hi");
    const { items, cursor } = await clientOf("ana").scopes({ match: ANA, limit: 3 });
    expect(cursor).toBe(streamOf(items[2]!));
  });

  it("backs up her scope alone", async () => {
    const { shared } = await worlds();
    const backup = shared.clientOf("ana").backup({ passphrase: "p", workFactor: 10, scope: ANA });
    const { annals } = await served();
    await annals.restore(await bytesOf(backup), { passphrase: "p" });
    expect(await annals.scopes()).toEqual({ items: [ANA] });
  });

  it("does not hear that another process has forgotten someone", async () => {
    const { annals, post } = await served();
    const subscribe = vi.spyOn(annals, "subscribe");
    const reader = (await post("/v1/subscribe", {}, "ana")).body!.getReader();
    await reader.read();
    const [tell] = subscribe.mock.lastCall!;
    for (const scope of [{}, BEN, ANA]) tell({ scope, type: "memory.saved" } as never);
    const lines = new TextDecoder().decode((await reader.read()).value);
    expect(JSON.parse(lines)).toEqual({ scope: ANA, type: "memory.saved" });
  });

  it("is not told what a fault of the store names", async () => {
    const { annals, post } = await served();
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const details = { stream: streamOf(BEN) };
    const fault = new AnnalsError("store_damaged", `Stream ${details.stream} is bad.`, { details });
    vi.spyOn(annals, "scopes").mockRejectedValue(fault);
    const answerTo = async (token: string) =>
      (await post("/v1/scopes", { options: { match: ANA } }, token)).text();
    expect(await answerTo("ana")).toContain("store_damaged");
    expect(await answerTo("ana")).not.toContain(details.stream);
    expect(await answerTo("owner")).toContain(details.stream);
    expect(logged.mock.lastCall).toEqual([expect.stringContaining(details.stream)]);
  });
});

it("refuses every route without a token", async () => {
  const { post } = await served();
  for (const path of [...ROUTES.keys(), "/v1/subscribe"])
    expect(await outcomeOf(post(path, {}, "guess")), path).toEqual([401, "unauthorized"]);
});

it("takes a file's name as a label, never as a path", async () => {
  const { annals, post } = await served();
  const path = new URL("../../examples/claude-export/memories.json", import.meta.url).pathname;
  for (const file of [new File([], path), new File([path], path)])
    await (await post("/v1/scope/import", formOf({ scope: ANA }, file))).text();
  const texts = (await annals.scope(ANA).list()).items.map(({ text }) => text);
  expect(texts.filter((text) => text !== path)).toEqual([]);
});
