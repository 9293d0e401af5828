/** What can be deleted, and the words that ask about each. */
import { html } from "lit";
import type { Conversation, Memory, Message } from "../../../index.ts";
import type { PanelScope } from "../engine.ts";
import type { Session } from "../state/session.ts";
import { count, memoryCount } from "../words/format.ts";

export interface Erasure {
  readonly title: string;
  /** The only field that may hold stored text. */
  readonly quote?: string | undefined;
  readonly warning: string;
  readonly choice?: unknown;
  readonly label?: string;
  /** Leaves the pane beside the view open. */
  readonly keepsDetails?: boolean;
  /** Resolves to the notice. */
  readonly run: (scope: PanelScope, form: FormData) => Promise<string>;
}

const checkbox = (name: string, title: string, hint: string, isRequired = false) =>
  html`<label class="choice">
    <input type="checkbox" name=${name} ?required=${isRequired} />
    <span><strong>${title}</strong><span class="hint">${hint}</span></span>
  </label>`;

const deleted = (what: string, { memories }: { memories: number }): string =>
  memories > 0 ? `${what} and ${memoryCount(memories)} deleted` : `${what} deleted`;

export const memoryErasure = ({ id, text, sources }: Memory): Erasure => ({
  title: "Delete this memory?",
  quote: text,
  warning: "It is erased for good, along with its earlier versions.",
  choice:
    sources.length > 0
      ? checkbox(
          "sources",
          `Also delete the ${sources.length > 1 ? "messages" : "message"} it came from`,
          "Otherwise the words stay in their conversation, and are no longer searched.",
        )
      : undefined,
  async run(scope, form) {
    const { messages } = await scope.forget(id, { sources: form.has("sources") });
    return messages > 0 ? `Memory and ${count(messages, "message")} deleted` : "Memory deleted";
  },
});

export const messageErasure = (
  conversation: string,
  { id, content }: Message,
  keepsDetails: boolean,
): Erasure => ({
  title: "Delete this message?",
  quote: content,
  warning: "It is erased for good, along with the memories that came from it.",
  keepsDetails,
  run: async (scope) => deleted("Message", await scope.forgetMessage(conversation, id)),
});

export const conversationErasure = ({ id, title, messages }: Conversation): Erasure => ({
  title: "Delete this conversation?",
  quote: title,
  warning: `It is erased for good, along with its ${count(messages.length, "message")} and the memories that came from it.`,
  run: async (scope) => deleted("Conversation", await scope.forgetConversation(id)),
});

export const totalErasure = ({ isConfined, importing }: Session): Erasure => ({
  title: "Delete everything?",
  warning: `Every memory, message and conversation is erased for good, and so is the profile.${
    isConfined ? "" : " The others under “Memory of” are left as they are."
  }`,
  choice: checkbox(
    "sure",
    "Yes, delete all of it",
    "Exports and backups that you have made stay as they are.",
    true,
  ),
  label: "Delete everything",
  async run(scope) {
    if (importing.isRunning) throw new Error("Finish or cancel the import first.");
    await scope.forgetAll();
    importing.clear();
    return "Everything deleted";
  },
});
