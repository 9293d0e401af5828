// A tour of Annals, on an invented Claude export. Run it with `npm start`.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
// In your own project: import { openAnnals } from "annals";
import { type DownloadProgress, type Memory, openAnnals, type Scope } from "../src/index.ts";

const EXAMPLE_EXPORT = fileURLToPath(new URL("claude-export", import.meta.url));

const store = await mkdtemp(join(tmpdir(), "annals-demo-"));
const annals = await openAnnals({ store, onDownload: showDownload });
process.once("SIGINT", () => void cleanUp().then(() => process.exit(130)));

try {
  const mira = annals.scope({ user: "mira" });

  step("1. Import an example Claude export");
  const { conversations, messages, memories } = await mira.import([EXAMPLE_EXPORT]);
  say(
    `${conversations} conversations, ${messages} messages and ${memories} memories, all invented.`,
  );

  // Words can be found at once. Meaning and facts are worked out in the background, on this device.
  await annals.idle();
  const { semantic } = await mira.coverage();

  if (semantic.complete) {
    step("2. Recall by meaning: no question shares a word with its answer");
    await ask(mira, "Which foods are dangerous?");
    await ask(mira, "What is her profession?");
    await ask(mira, "dog scared of loud weather", "passages");
  } else {
    step("2. Recall by words, since recall by meaning is off");
    say(`${semantic.reason}\n`);
    await ask(mira, "Any allergic reactions?");
    await ask(mira, "greyhound in a thunderstorm", "passages");
  }

  step("3. Correct a fact");
  const oslo = await ask(mira, "Where does Mira live?");
  if (!oslo) throw new Error("The example export should say where Mira lives.");
  say("That is wrong, so correct it and ask again.");
  await mira.correct(oslo.id, "Mira lives in Bergen.");
  await ask(mira, "Where does Mira live?");
  say("Its history keeps both:");
  for (const { text, status, retiredAs } of await mira.history(oslo.id)) {
    say(`${text.padEnd(24)}${retiredAs ? `${status} by a ${retiredAs}` : status}`);
  }

  step('4. Learn from a chat, with nobody saying "remember"');
  await tell(mira, "My favourite colour is green.");
  await tell(mira, "My favourite colour is blue now.");

  step("5. Forget something");
  const debt = await ask(mira, '"credit card"');
  if (!debt) throw new Error("The example export should mention a credit card.");
  await mira.forget(debt.id);
  say("That is private, so forget it and ask again.");
  await ask(mira, '"credit card"');
  const again = await mira.import([EXAMPLE_EXPORT]);
  say(`Importing again adds ${again.memories} memories, and leaves ${again.forgotten} forgotten.`);

  step("6. The profile, for every turn of a chat");
  for (const { text } of (await mira.profile({ refresh: true })).lines) say(`- ${text}`);

  step("Now try your own export");
  say("npm start -- import claude-export.zip");
  say('npm start -- recall "what do you know about me?"');
  say("npm start -- --help");
} finally {
  await cleanUp();
}

/** Prints the best answer to a query, and returns it if it is a memory. */
async function ask(
  scope: Scope,
  query: string,
  only: "memories" | "passages" = "memories",
): Promise<Memory | undefined> {
  const { hits } = await scope.recall(query, { only, limit: 1 });
  const [best] = hits;
  say(`? ${query}`);
  say(`→ ${best?.text ?? "(nothing)"}`);
  return best?.type === "memory" ? best.memory : undefined;
}

/** Passes on a message of the user's, and prints what came of it. */
async function tell(scope: Scope, content: string): Promise<void> {
  const messages = [{ role: "user", content }] as const;
  const { messageIds } = await scope.observe({ conversation: "today", messages });
  const { saved, retired } = await scope.outcome(messageIds);
  say(`> ${content}`);
  for (const { text } of saved) say(`  saved:   ${text}`);
  for (const { text } of retired) say(`  retired: ${text}`);
}

async function cleanUp(): Promise<void> {
  await annals.close();
  await rm(store, { recursive: true, force: true });
}

function step(title: string): void {
  const isStyled = process.stdout.isTTY && !process.env.NO_COLOR;
  console.log(isStyled ? `\n\x1b[1m${title}\x1b[0m` : `\n${title}`);
}

function say(text: string): void {
  console.log(`   ${text}`);
}

function showDownload({ file, loadedBytes, totalBytes }: DownloadProgress): void {
  if (!process.stderr.isTTY) return;
  const percent = Math.floor((100 * loadedBytes) / totalBytes);
  const status = percent < 100 ? `   Downloading the model, once: ${file} ${percent}%` : "";
  process.stderr.write(`\r\x1b[K${status}`);
}
