import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { openAnnals } from "../../src/index.ts";
import { openAiCompatible } from "../../src/models.ts";
import { user } from "../api/support.ts";
import { file } from "../importers/support.ts";
import { scriptedSteps } from "./steps.ts";

/** An engine with the on-device steps, unless it is given others. */
export async function open(options = {}) {
  const annals = await openAnnals({ store: ":memory:", embedder: false, ...options });
  onTestFinished(() => annals.close());
  const reopen = async (changes = {}) => {
    await annals.close();
    return open({ ...options, ...changes });
  };
  return { annals, ana: annals.scope({ user: "ana" }), reopen };
}

export async function openScripted(options = {}) {
  const steps = scriptedSteps();
  return { ...steps, ...(await open({ ...steps, ...options })) };
}

/** Observes one new message, and resolves to what came of it. */
export async function say(scope, content, { conversation = "c", ...fields } = {}) {
  const messages = [user(content, { id: crypto.randomUUID(), ...fields })];
  return scope.outcome((await scope.observe({ conversation, messages })).messageIds);
}

export const texts = (items) => items.map(({ text }) => text);

export const profileOf = async (scope) => texts((await scope.profile()).lines);

export const summaryOf = async (scope, conversation = "c") =>
  (await scope.conversation(conversation))?.summary;

/** Makes a step's next call wait. Resolves, once it does, to its signal and a way to let it go. */
export function holdNext(step, method) {
  const answer = step[method];
  return new Promise((reached) => {
    step[method] = (input, options) => {
      step[method] = answer;
      return new Promise((resolve) => {
        reached({ signal: options.signal, release: () => resolve(answer(input, options)) });
      });
    };
  });
}

/** A Claude export, from conversations given as their day and then what the user said. */
export const claudeExport = (conversations) =>
  file(
    "conversations.json",
    conversations.map(([day, ...said]) => ({
      uuid: `chat-${day}`,
      name: "",
      created_at: `${day}T09:00:00Z`,
      chat_messages: said.map((text, index) => ({
        uuid: `${day}-${index}`,
        sender: "human",
        text,
        created_at: `${day}T09:0${index}:00Z`,
      })),
    })),
  );

const NOTHING = { facts: [], verdicts: [], lines: [], summary: "" };

/** A model on a local server. `script` answers by the first field of the reply that is asked for. */
export async function servedModel(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    requests.push(JSON.stringify(body));
    const [field] = Object.keys(body.response_format.json_schema.schema.properties);
    const reply = script[field]?.(JSON.parse(body.messages.at(-1).content)) ?? NOTHING[field];
    const content = typeof reply === "string" && reply ? reply : JSON.stringify({ [field]: reply });
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => new Promise((resolve) => server.close(resolve).closeAllConnections()));
  const baseUrl = `http://127.0.0.1:${server.address().port}`;
  return { model: openAiCompatible({ baseUrl, model: "scripted" }), requests };
}
