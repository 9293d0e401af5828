// A journal on Deno. Each run shows what bears on an entry, and then keeps it:
//   deno run -A examples/deno-host.ts ./journal "I live in Oslo."
// In your own project: import { openAnnals } from "annals";
import { openAnnals } from "../src/index.ts";

const [store, ...words] = Deno.args;
const content = words.join(" ").trim();
if (!store || !content) {
  console.error("Usage: deno run -A deno-host.ts FOLDER TEXT");
  Deno.exit(2);
}

await using annals = await openAnnals({ store });
const me = annals.scope({ user: "me" });

const { text } = await me.context(content, { maxTokens: 300 });
console.log(text || "Nothing is remembered about that yet.");

const { messageIds } = await me.observe({
  conversation: "journal",
  messages: [{ id: crypto.randomUUID(), role: "user", content }],
  timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
});
const { saved, retired } = await me.outcome(messageIds);
for (const memory of saved) console.log(`saved: ${memory.text}`);
for (const memory of retired) console.log(`retired: ${memory.text}`);

// Indexing would carry on in a later run, but the next entry should find this one by its meaning.
await annals.idle();
