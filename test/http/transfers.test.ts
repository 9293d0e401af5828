import { readFile } from "node:fs/promises";
import { BlobWriter, TextReader, ZipWriter } from "@zip.js/zip.js";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { AnnalsError } from "../../src/index.ts";
import { Scope } from "../../src/scope.ts";
import { EXAMPLE_EXPORT } from "../cli/support.ts";
import { ANA, formOf, outcomeOf, served } from "./support.ts";

const exampleText = (name: string) => readFile(`${EXAMPLE_EXPORT}/${name}`, "utf8");
const example = async (name: string) => new File([await exampleText(name)], name);

async function zipped(name: string) {
  const zip = new ZipWriter(new BlobWriter(), { useWebWorkers: false });
  await zip.add(name, new TextReader(await exampleText(name)));
  return new File([await zip.close()], "export.zip");
}

describe("import", () => {
  it("takes several files by name, and reports as the library does", async () => {
    const { annals, client } = await served();
    const files = [
      await zipped("conversations.json"),
      await example("memories.json"),
      new File(["\0\u0001"], "blåbær.bin"),
    ];
    const onProgress = vi.fn();
    const report = await client.scope(ANA).import(files, { onProgress });
    expect(report).toEqual(await annals.scope({ user: "ben" }).import(files));
    expect(report.messages).toBeGreaterThan(0);
    expect(report.problems).toMatchObject([{ file: "blåbær.bin" }]);
    expect(onProgress.mock.lastCall).toMatchObject([
      { messages: report.messages, totalBytes: files.reduce((sum, { size }) => sum + size, 0) },
    ]);
    await expect(client.scope(ANA).import(files.slice(2))).rejects.toMatchObject({
      code: "import_unrecognised",
    });
  });

  it("takes no path, and nothing of a form that is broken or too large", async () => {
    const { annals, post, client } = await served({ uploadBytes: 50_000 });
    const path = "/v1/scope/import";
    const file = await example("memories.json");
    const invalid = [400, "invalid_input"];
    const withPath = formOf({ scope: ANA });
    withPath.append("file", EXAMPLE_EXPORT);
    const whole = new Response(formOf({ scope: ANA }, file, file));
    const type = { "content-type": whole.headers.get("content-type")! };
    const cut = (await whole.text()).slice(0, -100);
    const many = Array.from({ length: 201 }, () => new File(["x"], "x"));

    for (const [answer, expected] of [
      [post(path, { scope: ANA, sources: [EXAMPLE_EXPORT] }), [415, "invalid_input"]],
      [post(path, formOf({ scope: ANA, sources: [EXAMPLE_EXPORT] }, file)), invalid],
      [post(path, withPath), invalid],
      [post(path, formOf({ scope: ANA })), invalid],
      [post(path, formOf({ scope: ANA, options: 7 }, file)), invalid],
      [post(path, formOf({ scope: ANA, options: { learn: false } }, file)), invalid],
      [post(path, cut, "owner", type), invalid],
      [post(path, "nonsense", "owner", type), invalid],
      [post(path, cut, "owner", { "content-type": "multipart/form-data" }), invalid],
      [post(path, formOf({ scope: ANA }, new File([" ".repeat(60_000)], "x"))), [413, "too_large"]],
      [post(path, formOf({ scope: ANA }, ...many)), [413, "too_large"]],
      [post("/v1/restore", formOf({ options: { passphrase: "p" } }, file, file)), invalid],
    ] as const) {
      expect(await outcomeOf(answer)).toEqual(expected);
    }
    await expect(client.scope(ANA).import([EXAMPLE_EXPORT])).rejects.toMatchObject({
      code: "invalid_input",
    });
    expect(await annals.scopes()).toEqual({ items: [] });
  });

  it("is cancelled when its client leaves", async () => {
    const { client } = await served();
    const importing = vi.spyOn(Scope.prototype, "import").mockImplementation((_, options) => {
      options?.onProgress?.({
        stage: "writing",
        bytes: 0,
        conversations: 0,
        messages: 0,
        memories: 0,
      });
      return new Promise((_resolve, reject) => options?.signal?.addEventListener("abort", reject));
    });
    onTestFinished(() => importing.mockRestore());

    const leaving = new AbortController();
    const options = { signal: leaving.signal, onProgress: () => leaving.abort() };
    await expect(
      client.scope(ANA).import([await example("memories.json")], options),
    ).rejects.toMatchObject({ code: "cancelled" });
    await vi.waitUntil(() => importing.mock.lastCall?.[1]?.signal?.aborted, 30_000);
  });
});

describe("export, backup and restore", () => {
  it("carry a store to another", async () => {
    const [here, there] = [await served(), await served()];
    await here.client.scope(ANA).remember("Likes tea");
    const markdown = here.client.scope(ANA).export({ format: "markdown" });
    expect(await new Response(markdown).text()).toContain("Likes tea");

    const backup = await new Response(
      here.client.backup({ passphrase: "p", workFactor: 10 }),
    ).blob();
    await expect(there.client.restore(backup, { passphrase: "q" })).rejects.toMatchObject({
      code: "wrong_passphrase",
    });
    const onProgress = vi.fn();
    const report = await there.client.restore(backup, { passphrase: "p", onProgress });
    expect(report).toMatchObject({ memories: 1, problems: [] });
    expect(onProgress).toHaveBeenCalled();
    expect(await there.annals.scope(ANA).list()).toEqual(await here.annals.scope(ANA).list());
  });

  it.each([
    [0, "store_damaged"],
    [1, "store_unavailable"],
    [50, "store_unavailable"],
  ])("do not look whole after a failure at chunk %i", async (chunks, code) => {
    const { annals, client } = await served();
    const logged = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    let sent = 0;
    vi.spyOn(annals, "log").mockReturnValue(
      new ReadableStream(
        {
          pull(controller) {
            if (sent++ === chunks) throw new AnnalsError("store_damaged", "Unreadable.");
            controller.enqueue(new Uint8Array(10));
          },
        },
        { highWaterMark: 0 },
      ),
    );
    await expect(client.log().pipeTo(new WritableStream())).rejects.toMatchObject({ code });
  });
});
