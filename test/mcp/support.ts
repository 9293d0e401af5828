import { PassThrough } from "node:stream";
import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { expect, onTestFinished } from "vitest";
import { commandLine } from "../cli/support.ts";

export function toolsOf(client: Client) {
  async function attempt(name: string, input: Record<string, unknown> = {}) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { isError, text: (content[0] as { text: string }).text };
  }
  async function call(name: string, input: Record<string, unknown> = {}) {
    const { isError, text } = await attempt(name, input);
    expect(isError, text).toBe(false);
    return text;
  }
  const remember = async (text: string, rest = {}) =>
    /"(.+)"/.exec(await call("remember", { text, ...rest }))![1]!;
  return { attempt, call, remember };
}

export const itemsIn = (text: string) =>
  text
    .split("\n")
    .filter((line) => /^[[{]/.test(line))
    .map((line) => JSON.parse(line));

export const textsIn = (text: string): string[] => itemsIn(text).map((item) => item.text);

/** A store, and a way to run `annals mcp` on it in this process, behind the official client. */
export async function mcpStore() {
  const line = await commandLine();

  async function connect(flags: string[] = [], options: ClientOptions = {}) {
    const [stdin, stdout] = [new PassThrough(), new PassThrough()];
    const ended = line.within({ stdin, stdout })("mcp", ...flags);
    const stop = () => (stdin.end(), ended);
    onTestFinished(async () => expect((await stop()).code).toBe(0));
    const client = new Client({ name: "test", version: "1" }, options);
    // The framing is the same both ways, and the client's own transport can only spawn.
    await client.connect(new StdioServerTransport(stdout, stdin));
    return { client, stop, ...toolsOf(client) };
  }
  return { ...line, connect };
}
