import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { inProject } from "../files.ts";
import { commandLine } from "./support.ts";

describe("help", () => {
  it("has examples for every command, and the manual names each one", async () => {
    const { annals } = await commandLine();
    const { stdout } = await annals("--help");
    const names = Array.from(stdout.matchAll(/^ {2}(?!help)([a-z]+) {2}/gm), ([, name]) => name!);
    const manual = readFileSync(inProject("docs/cli.md"), "utf8");
    expect(names).toEqual(expect.arrayContaining(["import", "recall", "forget", "export"]));
    for (const name of names) {
      const help = await annals(name, "--help");
      expect(help.code).toBe(0);
      expect(help.stdout.split("Examples:")[1]).toContain(`annals ${name}`);
      expect(manual).toContain(`| \`${name}`);
    }
  });

  it("prints the package's version", async () => {
    const { annals } = await commandLine();
    const { version } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));
    expect(await annals("--version")).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  });
});

describe("misuse", () => {
  it.each([
    [[], "Name one of the commands."],
    [["recal"], "Did you mean recall?"],
    [["recall"], "Missing required argument 'query'."],
    [["recall", "x", "--limit", "0"], "Expected a whole number"],
    [["list", "--status", "old"], "current, ended, retired, all"],
    [["list", "--all", "--limit", "2"], "cannot be used with"],
    [["list", "--scope", "ana"], "Expected key=value."],
    [["list", "--scope", "user=a", "--scope", "user=b"], "another value"],
    [["list", "--store", ""], "--store is empty"],
    [["list", "--model", "qwen3:8b"], "openai:NAME, anthropic:NAME or none"],
    [["list", "--model", "openai:"], "openai:NAME, anthropic:NAME or none"],
    [["list", "--model-url", "http://localhost/v1"], "--model-url needs --model"],
    [["list", "--model", "openai:m", "--model-url", ""], "--model-url must be an http"],
    [["list", "--model", "openai:m", "--model-url", "http://a:b@localhost"], "ANNALS_MODEL_URL"],
    [["list", "--model-key", "secret"], "Unknown option"],
    [["list", "--judge", "off"], 'Expected "none"'],
    [["forget", "--screens", "--all"], "Give one of"],
    [["remember", "two", "texts"], "Too many arguments"],
    [["remember", " "], "it is empty"],
    [["remember", "x", "--valid-from", "17/05/2024"], "Invalid --valid-from: expected an ISO 8601"],
    [["remember", "x", "--metadata", "{oops"], "JSON object"],
    [["remember", "x", "--source", "c1"], "CONVERSATION/MESSAGE"],
    [["observe", "hello"], "--conversation"],
    [["import", "-", "-"], "only once"],
    [["forget"], "Give one of"],
    [["forget", "abcd", "--all"], "Give one of"],
    [["forget", "--message", "m1"], "--message needs --conversation"],
    [["forget", "--all", "--sources"], "--sources goes with"],
  ])("%j exits with 2 and says why", async (argv, cause) => {
    const { annals } = await commandLine();
    expect(await annals(...argv)).toEqual({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  });

  it("is JSON with --json, even when the line does not parse", async () => {
    const { annals } = await commandLine();
    const { stderr } = await annals("list", "--scope", "ana", "--json");
    expect(JSON.parse(stderr).error.code).toBe("invalid_input");
  });
});

describe("global options", () => {
  it("go before or after the command, and keep scopes apart", async () => {
    const { json, texts } = await commandLine();
    await json("--scope", "user=ana", "remember", "Likes tea", "--scope", "project=a=b");
    await json("remember", "Likes coffee");
    expect(await texts()).toEqual(["Likes coffee"]);
    expect(await texts("--scope", "project=a=b", "--scope", "user=ana")).toEqual(["Likes tea"]);
    expect(await json("scopes", "--match", "user=ana")).toEqual({
      items: [{ user: "ana", project: "a=b" }],
    });
  });

  it("prefer --store to the environment", async () => {
    const { folder, store, json, texts } = await commandLine();
    await json("remember", "Likes tea", "--store", join(folder, "other"));
    expect(await texts("--store", join(folder, "other"))).toEqual(["Likes tea"]);
    expect(existsSync(store)).toBe(false);
  });
});

describe("a store that is not there", () => {
  it.each(["list", "recall tea", "status", "export", "rebuild", "forget abcd"])(
    "is reported by %s, and not created",
    async (line) => {
      const { store, annals } = await commandLine();
      const { code, stderr } = await annals(...line.split(" "));
      expect(code).toBe(1);
      expect(stderr).toContain(`There is no store at ${store}.`);
      expect(existsSync(store)).toBe(false);
    },
  );

  it("reads as empty in a folder that exists, which is left as it was", async () => {
    const { store, texts } = await commandLine();
    mkdirSync(store);
    expect(await texts()).toEqual([]);
    expect(readdirSync(store)).toEqual([]);
  });
});
