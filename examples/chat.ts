// A terminal chat that remembers. See README.md in this folder for how to connect a model.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
// In your own project: "annals/ai-sdk" and "annals".
import { memoryMiddleware } from "../src/hosts/ai-sdk/index.ts";
import { openAnnals } from "../src/index.ts";

type Turn = { role: "user" | "assistant"; content: string };
/** Answers the last of the turns, and keeps the exchange. */
type Replier = (turns: Turn[]) => Promise<string | undefined>;

const { values: flags } = parseArgs({
  options: {
    store: { type: "string" },
    url: { type: "string", default: "http://localhost:11434/v1" },
    model: { type: "string" },
    "ai-sdk": { type: "string" },
    "words-only": { type: "boolean" },
  },
});

const annals = await openAnnals({
  store: flags.store,
  embedder: flags["words-only"] ? false : undefined,
});
const me = annals.scope({ user: "me" });
const conversation = randomUUID();

try {
  if (flags["ai-sdk"]) await chat(await throughAiSdk(flags["ai-sdk"]));
  else if (flags.model) await chat(await throughServer(flags.url, flags.model));
  else await chat(withoutModel);
} finally {
  await annals.close();
}

async function chat(reply: Replier): Promise<void> {
  console.log("Say something. /memories lists what is kept, /forget ID erases, and Ctrl-D ends.");
  const turns: Turn[] = [];
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  let isOpen = true;
  terminal.on("close", () => (isOpen = false)).prompt();
  for await (const line of terminal) {
    try {
      if (line.startsWith("/")) await command(line);
      else if (line.trim()) await turn(reply, turns, line.trim());
    } catch (error) {
      console.error(String(error));
    }
    if (isOpen) terminal.prompt();
  }
}

async function turn(reply: Replier, turns: Turn[], content: string): Promise<void> {
  const question: Turn = { role: "user", content };
  const answer = await reply([...turns, question]);
  turns.push(question);
  if (answer) {
    turns.push({ role: "assistant", content: answer });
    console.log(answer);
  }

  const said = (await me.conversation(conversation))?.messages.findLast((m) => m.role === "user");
  const { saved, retired } = await me.outcome(said ? [said.id] : [], { conversation });
  for (const { text } of saved) console.log(`  saved: ${text}`);
  for (const { text } of retired) console.log(`  retired: ${text}`);
}

async function command(line: string): Promise<void> {
  const [name, id] = line.trim().split(/\s+/);
  if (name === "/memories") {
    const { items, cursor } = await me.list();
    for (const memory of items) console.log(`${memory.id}  ${memory.text}`);
    if (cursor) console.log("…and older ones.");
  } else if (name === "/forget" && id) console.log(`Erased ${(await me.forget(id)).memories}.`);
  else console.log("The commands are /memories and /forget ID.");
}

/** Shows what a model would have been given. */
async function withoutModel(turns: Turn[]): Promise<undefined> {
  const { text } = await me.context(turns.at(-1)!.content, { excludeConversation: conversation });
  console.log(text || "Nothing is remembered about that yet.");
  await me.observe({ conversation, messages: turns });
}

/** By hand, with any client: `context` before the call, and `observe` after it. */
async function throughServer(baseURL: string, model: string): Promise<Replier> {
  const { OpenAI } = await import("openai");
  const client = new OpenAI({ baseURL, apiKey: process.env.CHAT_API_KEY ?? "none" });
  return async (turns) => {
    const question = turns.at(-1)!.content;
    const { text } = await me.context(question, {
      excludeConversation: conversation,
      destination: new URL(baseURL).origin,
    });
    const informed: Turn = { role: "user", content: `${text}\n\n${question}`.trim() };
    const { choices } = await client.chat.completions.create({
      model,
      messages: [...turns.slice(0, -1), informed],
    });
    const content = choices[0]?.message.content?.trim();
    const answer: Turn[] = content ? [{ role: "assistant", content }] : [];
    await me.observe({ conversation, messages: [...turns, ...answer] });
    return content;
  };
}

/** The middleware does both. The file's default export is the model. */
async function throughAiSdk(file: string): Promise<Replier> {
  const { generateText, wrapLanguageModel } = await import("ai");
  const model = wrapLanguageModel({
    model: (await import(pathToFileURL(file).href)).default,
    middleware: memoryMiddleware(annals, { scope: me.keys, conversation }),
  });
  return async (messages) => (await generateText({ model, messages })).text;
}
