import { describe, expect, it } from "vitest";
import { BATCHES, MANIFEST, sample, sampleBytes } from "./claude-samples.ts";
import { chat, file, folder, read, zip } from "./support.ts";

describe("the samples", () => {
  it.each([
    ["claude-flat.zip", { counted: 2, empty: 1, messages: 6, offBranch: 0, problems: [] }],
    ["claude-blocks.zip", { counted: 2, empty: 1, messages: 5, offBranch: 0, problems: [] }],
    ["claude-branches.zip", { counted: 2, empty: 0, messages: 6, offBranch: 3, problems: [] }],
    ["claude-batches", { counted: 2, empty: 0, messages: 4, offBranch: 0, problems: [] }],
    ["claude-manifest", { counted: 1, empty: 0, messages: 3, offBranch: 0, problems: [] }],
    ["claude-odd-text.json", { counted: 2, empty: 0, messages: 4, offBranch: 0, problems: [] }],
    [
      "claude-cut-short.json",
      { counted: 1, empty: 0, messages: 2, offBranch: 0, problems: ["truncated"] },
    ],
  ])("%s gives its counts", async (name, expected) => {
    const { conversations, messages, problems } = await read([sample(name)]);
    const empty = conversations.filter((item) => item.messages.length === 0).length;
    expect({
      counted: conversations.length - empty,
      empty,
      messages: messages.length,
      offBranch: conversations.reduce((sum, item) => sum + item.offBranchMessages, 0),
      problems: problems.map(({ code }) => code),
    }).toEqual(expected);
  });

  it("lists account files, other categories and project prompts as skipped", async () => {
    const root = sample("claude-manifest");
    const { skipped, items } = await read([root]);
    expect(skipped.map((name) => name.slice(root.length + 1)).toSorted()).toEqual([
      "frames-000.zip",
      "light_metadata-000.zip/login_history.json",
      "light_metadata-000.zip/users.json",
      expect.stringMatching(/^projects-000\.zip\/.*: prompt and documents of Cave survey$/),
    ]);
    expect(JSON.stringify(items)).not.toMatch(/example\.invalid|198\.51|ostriches|Rainfall|gloomy/);
  });

  it("skips a starter project", async () => {
    const { skipped } = await read([file("a.zip", sampleBytes("claude-flat.zip"))]);
    expect(skipped).toContain("a.zip/projects.json: starter project A first look");
  });
});

describe("a split export", () => {
  it("takes batches in any order", async () => {
    const { conversations, problems } = await read(BATCHES.toReversed().map(sample));
    expect(conversations.map(({ title }) => title)).toEqual(["Hangar", "Gliding"]);
    expect(problems).toEqual([]);
  });

  it("warns of a gap in the batches", async () => {
    const { problems, ids } = await read([sample(BATCHES[1])]);
    expect(ids).toHaveLength(1);
    expect(problems).toMatchObject([
      { code: "missing_part", message: expect.stringContaining("c4b2a7d0-batch-0000.zip") },
    ]);
  });

  it("warns of a gap in a category's parts, however a download renamed them", async () => {
    const part = await zip({ "conversations.json": [chat("a")] });
    const names = ["CONVERSATIONS-000.ZIP", "conversations-002 (1).zip"];
    const { problems } = await read(names.map((name) => file(name, part)));
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/not given: conversations-001\.zip\.$/),
    ]);
  });

  it("names the zips to download, and no link, given only the manifest", async () => {
    const { items } = await read([file("index.json", sampleBytes(MANIFEST))]);
    expect(items).toEqual([
      {
        type: "problem",
        code: "index_only",
        file: "index.json",
        message:
          "index.json is only the index of an export. Download the zips that it lists and import them: " +
          "light_metadata-000.zip, projects-000.zip, memories-000.zip, frames-000.zip, conversations-000.zip.",
      },
    ]);
  });

  it("shows no link even where a manifest puts one in a file name", async () => {
    const data_files = [{ category: "memories", part: 1, filename: "https://example.invalid/a" }];
    const { problems } = await read([file("index.json", { data_files })]);
    expect(problems[0]?.message).toMatch(/import them: memories-001\.zip\.$/);
  });

  it("names what a subset lacks, knowing a nameless part by its content", async () => {
    const { problems, messages } = await read([
      file("", sampleBytes("claude-manifest/conversations-000.zip")),
      sample("claude-manifest/frames-000.zip"),
      sample(MANIFEST),
    ]);
    expect(messages).toHaveLength(3);
    expect(problems).toMatchObject([
      {
        code: "missing_part",
        message: expect.stringMatching(
          /given: light_metadata-000.zip, projects-000.zip, memories-000.zip.$/,
        ),
      },
    ]);
  });

  it("skips a category that it has never heard of", async () => {
    const novel = file("voice_clips-000.zip", await zip({ "clips.json": [{ id: 1 }] }));
    const { skipped, problems } = await read([novel, file("a.json", [chat("a")])]);
    expect({ skipped, problems }).toEqual({ skipped: ["voice_clips-000.zip"], problems: [] });
  });
});

describe("detection", () => {
  it("goes by content, whatever the name", async () => {
    const disguised = file("users.json", await zip({ "notes.txt": [chat("a")] }));
    expect((await read([disguised, file("b.zip", [chat("b")])])).ids).toEqual(["a", "b"]);
  });

  it("takes a browser extension's single conversation", async () => {
    expect((await read([file("chat.json", chat("a"))])).ids).toEqual(["a"]);
  });

  it("reports other products' files and goes on", async () => {
    const foreign = await zip({ "conversations.json": [{ turns: [] }], "chat.html": "<p>" });
    const { ids, faults } = await read([
      file("other.zip", foreign),
      file("search.json", { results: [{ id: "1", title: "Oboes" }] }),
      file("log.jsonl", '{"type":"start","name":"A"}\n{"type":"stop"}'),
      file("list.md", "[ ] likes tea"),
      file("photos.zip", await zip({ "a.png": new Uint8Array([0x89, 0x50]) })),
      file("a.json", [chat("a")]),
    ]);
    expect(ids).toEqual(["a"]);
    expect(faults).toEqual(
      ["other.zip/conversations.json", "search.json", "log.jsonl", "list.md", "photos.zip"].map(
        (name) => ["unrecognised", name],
      ),
    );
  });

  it.each([
    ["an empty file", ""],
    ["an empty list", "[]"],
    ["a web page", "<html>Link expired</html>"],
    ["an account file", [{ uuid: "u", email_address: "a@example.invalid" }]],
    ["a file cut off in its first conversation", '[{"uuid":"a","chat_messages":['],
  ])("refuses %s alone, saying what it accepts", async (_, content) => {
    await expect(read([file("x.json", content)])).rejects.toMatchObject({
      code: "import_unrecognised",
      message: expect.stringMatching(/nothing to import in x\.json.*reads a Claude export/),
    });
  });

  it.each([
    ["", "x.zip is empty"],
    ["<html>Link expired</html>", "x.zip does not start as JSON or a zip does"],
  ])("explains the failed download %j", async (content, words) => {
    await expect(read([file("x.zip", content)])).rejects.toThrow(words);
  });

  it("refuses an empty folder", async () => {
    await expect(read([folder()])).rejects.toMatchObject({ code: "import_unrecognised" });
  });
});
