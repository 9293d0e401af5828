import { openAnnals } from "annals";
import "annals/panel";
import { answer } from "./model.js";

const chat = document.querySelector("#chat");
const form = document.querySelector("form");

const keys = { user: "me" };
const conversation = crypto.randomUUID();
const messages = [];

function show(kind, text, caption) {
  const entry = Object.assign(document.createElement("p"), { className: kind, textContent: text });
  if (caption) entry.prepend(Object.assign(document.createElement("b"), { textContent: caption }));
  chat.append(entry);
  chat.scrollTop = chat.scrollHeight;
}

async function keep(me, role, content) {
  messages.push({ role, content });
  const message = { id: crypto.randomUUID(), role, content };
  const { messageIds } = await me.observe({ conversation, messages: [message] });
  return messageIds;
}

async function takeTurn(me, content) {
  show("user", content);
  // This conversation is in the prompt already.
  const { text: memory } = await me.context(content, {
    maxTokens: 500,
    excludeConversation: conversation,
  });
  const messageIds = await keep(me, "user", content);

  const reply = await answer({ memory, messages });
  if (reply) {
    show("assistant", reply);
    await keep(me, "assistant", reply);
  } else if (memory) show("context", memory, "A model would be told");
  else show("aside", "Nothing in memory bears on this yet.");

  const { saved, retired, erased, declined, failed } = await me.outcome(messageIds);
  for (const { text } of saved) show("saved", text, "Saved");
  for (const { text } of retired) show("saved", text, "Replaced");
  if (erased.length > 0) show("saved", `${erased.length} from memory`, "Deleted");
  for (const { reason } of [...declined, ...failed]) show("problem", reason);
}

async function start() {
  const annals = await openAnnals();
  Object.assign(document.querySelector("annals-panel"), { annals, scope: keys });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const content = form.elements.message.value.trim();
    form.reset();
    if (content) takeTurn(annals.scope(keys), content).catch(complain);
  });
  form.querySelector("button").disabled = false;
}

const complain = (error) => show("problem", error.message);

start().catch(complain);
