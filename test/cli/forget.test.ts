import { describe, expect, it } from "vitest";
import { commandLine } from "./support.ts";

async function withAMemory() {
  const cli = await commandLine();
  // Nothing is learned from these, so that the counts are of the one memory below.
  const inChat = ["--conversation", "chat-10", "--no-learn"];
  await cli.json("observe", "I owe money.", ...inChat, "--id", "first");
  await cli.json("observe", "Sorry to hear.", ...inChat, "--id", "second");
  await cli.json("remember", "Is in debt", "--id", "note-10", "--source", "chat/firs");
  return cli;
}

describe("forget", () => {
  it.each([
    ["note-10", { memories: 1, messages: 0 }],
    ["note --sources", { memories: 1, messages: 1 }],
    ["--conversation chat --message seco", { memories: 0, messages: 1 }],
    ["--conversation chat-10", { memories: 1, messages: 2 }],
    ["--all --yes", { memories: 1, messages: 2 }],
  ])("%s erases %j", async (line, counts) => {
    const { json, texts } = await withAMemory();
    expect(await json("forget", ...line.split(" "))).toEqual(counts);
    expect(await texts()).toHaveLength(1 - counts.memories);
  });

  it("takes what was learned from a message with it", async () => {
    const { json, texts } = await withAMemory();
    await json("observe", "I work at Norrvik.", "--conversation", "work");
    expect(await texts()).toEqual(["I work at Norrvik.", "Is in debt"]);
    expect(await json("forget", "--conversation", "work")).toEqual({ memories: 1, messages: 1 });
    expect(await texts()).toEqual(["Is in debt"]);
  });

  it("repeated, never takes a forgotten id for the prefix of another", async () => {
    const { annals, json, texts } = await withAMemory();
    await json("remember", "Likes tea", "--id", "note-1");
    await json("observe", "Hello", "--conversation", "chat-1");
    await json("observe", "Hello", "--conversation", "chat-10", "--id", "firs");
    for (const line of ["note-1", "--conversation chat-1", "--conversation chat --message firs"]) {
      await json("forget", ...line.split(" "));
      expect(await json("forget", ...line.split(" "))).toEqual({ memories: 0, messages: 0 });
    }
    expect(await texts()).toEqual(["Is in debt"]);
    expect((await annals("get", "note-1")).stderr).toContain("was forgotten");
  });

  it.each([
    ["note-1", 'has the id "note-1"'],
    ["--conversation chat-1", 'has the id "chat-1"'],
    ["--scopes user=me --scope project=atlas --yes", "takes no --scope"],
  ])("%s erases nothing that was not meant", async (line, error) => {
    const { annals, texts } = await withAMemory();
    expect((await annals("forget", ...line.split(" "))).stderr).toContain(error);
    expect(await texts()).toEqual(["Is in debt"]);
  });

  it("takes a prefix for no id while another begins alike", async () => {
    const { annals, json } = await withAMemory();
    await json("observe", "Hello", "--conversation", "chat-1b");
    expect((await annals("forget", "--conversation", "chat-1")).stderr).toContain("2 ids begin");
  });

  it("--scopes erases every scope with those keys, and no other", async () => {
    const { json } = await withAMemory();
    await json("remember", "a", "--scope", "user=ana");
    await json("remember", "b", "--scope", "user=ana", "--scope", "project=atlas");
    expect(await json("forget", "--scopes", "user=ana", "-y")).toEqual({
      memories: 2,
      messages: 0,
    });
    expect(await json("scopes")).toEqual({ items: [{ user: "me" }] });
  });

  it.each(["--all", "--scopes user=me"])("%s needs --yes, or a yes on a terminal", async (line) => {
    const { within, texts } = await withAMemory();
    const argv = ["forget", ...line.split(" ")];
    expect(await within({ stdin: "y\n" })(...argv)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--yes"),
    });
    for (const stdin of ["n\n", "\n", ""]) {
      expect(await within({ terminal: true, stdin })(...argv)).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/user=me.*Nothing was changed/s),
      });
    }
    expect(await texts()).toEqual(["Is in debt"]);
    expect((await within({ terminal: true, stdin: "yes\n" })(...argv)).code).toBe(0);
    expect(await texts()).toEqual([]);
  });
});
