import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { writePrivate } from "../../src/hosts/cli/files/write-private.ts";
import { scratchFolder } from "../files.ts";
import { MANIFEST, sample, sampleBytes } from "../importers/claude-samples.ts";
import { commandLine, EXAMPLE_EXPORT } from "./support.ts";

describe("import", () => {
  it("counts what it adds, then what is known or forgotten", async () => {
    const { annals, json } = await commandLine();
    expect(await annals("import", EXAMPLE_EXPORT)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(
        /^Imported 3 conversations, 8 messages and 6 memories\.\nLearned \d+ memor(y|ies) .*\n$/,
      ),
    });
    const [hit] = (await json("recall", '"credit card"')).hits;
    await json("forget", hit.memory.id);
    expect((await annals("import", EXAMPLE_EXPORT)).stdout).toMatch(
      /^Nothing new was imported.\n +Already here +13 items\n +Forgotten +1 item /,
    );
    expect((await json("import", EXAMPLE_EXPORT, "--revive-forgotten")).memories).toBe(1);
  });

  it("reads a zip from standard input", async () => {
    const { within } = await commandLine();
    const stdin = Buffer.from(sampleBytes("claude-flat.zip"));
    const { stdout } = await within({ stdin })("import", "-", "--json");
    expect(JSON.parse(stdout)).toMatchObject({ conversations: 2, messages: 6, empty: 1 });
  });

  it("keeps what it read of a file that is cut short, and exits with 1", async () => {
    const { annals, json } = await commandLine();
    const { code, stdout, stderr } = await annals("import", sample("claude-cut-short.json"));
    expect(code).toBe(1);
    expect(stdout).toMatch(/^Imported /);
    expect(stderr).toMatch(/warning: .*cut-short.*error: The import is incomplete.*Download/s);
    expect((await json("conversations")).items).not.toEqual([]);
  });

  it("names the zips to download when given the manifest alone", async () => {
    const { annals } = await commandLine();
    expect(await annals("import", sample(MANIFEST))).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/conversations-000\.zip.*Nothing could be imported/s),
    });
  });

  it("names a file that is missing", async () => {
    const { folder, annals } = await commandLine();
    expect(await annals("import", join(folder, "gone.zip"))).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^error: .*gone\.zip.*\n$/),
    });
  });
});

describe("observe", () => {
  const messages = [
    { id: "m1", role: "user", content: "Blåbær 🫐" },
    { id: "m2", role: "assistant", content: "Yum" },
  ];
  const chat = JSON.stringify({ conversation: "c1", messages }, null, 2);

  it("takes one message with its details", async () => {
    const { annals, json } = await commandLine();
    const flags =
      "--conversation c1 --role assistant --author Bo --id m1 --at 2024-05-17 --title T";
    expect((await annals("observe", "Hi", ...flags.split(" "))).stdout).toBe("Added message m1\n");
    expect((await annals("conversations", "c1")).stdout).toBe(
      "T\nc1 · 1 message\n\nm1  Bo  2024-05-17\n  Hi\n",
    );
    expect((await json("conversations", "c1")).messages[0].role).toBe("assistant");
  });

  it.each([
    ["UTF-8", Buffer.from(chat)],
    ["a BOM and CRLF", Buffer.from(`\ufeff${chat.replaceAll("\n", "\r\n")}`)],
    ["UTF-16", Buffer.from(`\ufeff${chat}`, "utf16le")],
    ["UTF-16 BE with no BOM", Buffer.from(chat, "utf16le").swap16()],
  ])("reads a file in %s", async (_, bytes) => {
    const { folder, json } = await commandLine();
    await writeFile(join(folder, "chat.json"), bytes);
    await json("observe", "--file", join(folder, "chat.json"));
    expect(await json("conversations", "c1")).toMatchObject({ messages });
  });

  it.each([
    [{ messages }, [], false],
    [messages, ["--no-learn"], true],
    [{ messages, learn: false }, [], true],
  ])("keeps a refusal to learn from either place: %#", async (input, flags, isRefused) => {
    const { annals, within } = await commandLine();
    const piped = within({ stdin: JSON.stringify(input) });
    const { stdout } = await piped("observe", "--conversation", "c1", ...flags);
    expect(stdout).toBe("Added 2 messages.\n");
    expect((await annals("export")).stdout.includes('"learn":false')).toBe(isRefused);
  });

  it.each([
    ["", "is empty"],
    ["hello", "not valid JSON"],
    ["null", "a list of messages"],
    [Buffer.from(chat, "latin1"), "Save it as UTF-8"],
    ['[{"role":"robot","content":"x"}]', "messages[0].role"],
    ['{"messages":[],"private":true}', 'Unknown option "private"'],
  ])("refuses bad input: %#", async (stdin, cause) => {
    const { within } = await commandLine();
    expect(await within({ stdin })("observe", "--conversation", "c1")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  });
});

describe("export", () => {
  it("replaces a file privately, with what import reads back", async () => {
    const { folder, json, texts } = await commandLine();
    const file = join(folder, "out.jsonl");
    await json("import", EXAMPLE_EXPORT);
    await writeFile(file, "old", { mode: 0o644 });

    const { bytes } = await json("export", "-o", file);
    expect(await stat(file)).toMatchObject({ size: bytes, mode: 0o100600 });
    await json("import", file, "--scope", "user=copy");
    expect((await texts("--scope", "user=copy")).toSorted()).toEqual((await texts()).toSorted());
  });

  it("writes Markdown to a file that is named so", async () => {
    const { folder, json } = await commandLine();
    await json("remember", "Likes tea");
    await json("export", "-o", join(folder, "out.MD"));
    expect(await readFile(join(folder, "out.MD"), "utf8")).toMatch(/^# .*Likes tea/s);
  });

  it.each([
    ["nowhere/out.jsonl", "no such file or directory"],
    ["store", "not a file"],
    ["store/memory.sqlite3", "belongs to the store"],
  ])("refuses to write to %s", async (name, cause) => {
    const { folder, annals, json, texts } = await commandLine();
    await json("remember", "Likes tea");
    expect(await annals("export", "-o", join(folder, name))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(await texts()).toEqual(["Likes tea"]);
  });

  it("leaves the old file, and nothing else, when it fails part-way", async () => {
    const folder = await scratchFolder();
    const file = join(folder, "out.jsonl");
    await writeFile(file, "old");
    async function* failing() {
      yield Buffer.from("new");
      throw new Error("ENOSPC: no space left on device, write");
    }
    const { signal } = new AbortController();
    await expect(writePrivate(file, failing(), { signal, storeFile: undefined })).rejects.toThrow(
      "could not be written: no space left on device.",
    );
    expect(await readdir(folder)).toEqual(["out.jsonl"]);
    expect(await readFile(file, "utf8")).toBe("old");
  });
});
