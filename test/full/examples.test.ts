import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { commandLine } from "../cli/support.ts";
import { deno, runProgram } from "../embedders/helpers.ts";
import { inProject, scratchFolder } from "../files.ts";

async function chat(store: string, lines: string[], ...flags: string[]) {
  const args = ["--import", "tsx", "examples/chat.ts", "--store", store, "--words-only", ...flags];
  const running = runProgram(process.execPath, args);
  running.child.stdin!.end(lines.join("\n"));
  return running;
}

async function storeOfOsloite() {
  const line = await commandLine();
  const { id } = await line.library((scope) => scope.remember("I live in Oslo."));
  return { ...line, id };
}

describe("the terminal chat", () => {
  it("shows what it recalls, saves and erases, with no model", async () => {
    const { store, id, texts } = await storeOfOsloite();
    const lines = ["Where do I live?", "I am left-handed.", "/forget nope", `/forget ${id}`];
    const { stdout, stderr } = await chat(store, [...lines, "/memories"]);
    expect(stdout).toMatch(/"I live in Oslo\.".*saved: I am left-handed\..*Erased 1.*left-handed/s);
    expect(stderr).toContain('"nope"');
    expect(await texts()).toEqual(["I am left-handed."]);
  });

  it("gives an OpenAI-compatible server its context, and keeps each turn once", async () => {
    const { store, library } = await storeOfOsloite();
    const asked: string[] = [];
    const server = createServer(async (request, response) => {
      asked.push((await json(request)).messages.at(-1).content);
      const message = { role: "assistant", content: `Reply ${asked.length}.` };
      response.setHeader("content-type", "application/json");
      response.end(JSON.stringify({ choices: [{ message }] }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}/v1`;

    const { stdout } = await chat(
      store,
      ["Where do I live?", "Thanks."],
      "--url",
      url,
      "--model",
      "m",
    );
    expect(stdout).toMatch(/Reply 1\..*Reply 2\./s);
    expect(asked[0]).toMatch(/^<memory>.*Oslo.*Where do I live\?$/s);
    const kept = await library(async (scope) =>
      scope.conversation((await scope.conversations()).items[0]!.id),
    );
    expect(kept?.messages.map(({ content }) => content)).toEqual([
      "Where do I live?",
      "Reply 1.",
      "Thanks.",
      "Reply 2.",
    ]);
  });

  it("chats with an AI SDK model", async () => {
    const { store, folder } = await storeOfOsloite();
    const file = join(folder, "model.mjs");
    await writeFile(
      file,
      `export default {
        specificationVersion: "v3", provider: "local", modelId: "echo", supportedUrls: {},
        doGenerate: async ({ prompt }) => ({
          content: [{ type: "text", text: "Knows of Oslo: " + JSON.stringify(prompt).includes("Oslo") }],
          finishReason: { unified: "stop" }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [],
        }),
      };`,
    );
    const { stdout } = await chat(store, ["I am left-handed. Where do I live?"], "--ai-sdk", file);
    expect(stdout).toMatch(/Knows of Oslo: true\n +saved: I am left-handed\./);
  });
});

it("the Deno host recalls one run's entry in the next, and updates it", async () => {
  const store = await scratchFolder();
  const write = async (entry: string) =>
    (await runProgram(process.execPath, [deno, "run", "-A", "examples/deno-host.ts", store, entry]))
      .stdout;
  expect(await write("I live in Oslo.")).toMatch(/^Nothing is remembered.*\nsaved: I live in Oslo/);
  expect(await write("I moved to Bergen last week.")).toMatch(
    /"I live in Oslo\.".*saved: I moved to Bergen.*retired: I live in Oslo/s,
  );
});

it("the middleware and the model option fit the types of ai 5, 6 and 7", async () => {
  const check = runProgram(inProject("node_modules/.bin/tsc"), ["--project", "test/ai-sdk"]);
  expect((await check.catch((error: { stdout: string }) => error)).stdout).toBe("");
});
