import { html, nothing, type PropertyDeclarations } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Conversation, Message } from "../../../index.ts";
import "../dialogs/deletion.ts";
import { conversationErasure, type Erasure, messageErasure } from "../dialogs/erasures.ts";
import { icon } from "../parts/icons.ts";
import { quotation } from "../parts/message.ts";
import { pane } from "../parts/pane.ts";
import { answer, empty } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Query } from "../state/query.ts";
import { count, date, shortened } from "../words/format.ts";

const STEP = 10;

/** A message among those around it. */
class ConversationDetails extends View {
  static override properties: PropertyDeclarations = {
    source: { attribute: false },
    deleting: { state: true },
  };

  declare source: { conversation: string; messageId: string };
  /** Without a `messageId`, the whole conversation. */
  declare private deleting: { messageId?: string } | undefined;
  readonly #around = { before: 1, after: 2 };
  readonly #conversation = new Query(
    this,
    async () => (await this.session.scope.conversation(this.source.conversation)) ?? null,
  );

  protected override render() {
    return html`${pane(
      "Conversation",
      () => this.ask("inspect", undefined),
      answer(this.#conversation, (found) => this.#excerpt(found)),
    )}
    ${this.deleting ? html`<annals-deletion .session=${this.session} .erasure=${this.#erasure(this.deleting.messageId)} @dismiss=${() => (this.deleting = undefined)}></annals-deletion>` : nothing}`;
  }

  #erasure(messageId: string | undefined): Erasure | undefined {
    const conversation = this.#conversation.value;
    if (!conversation) return undefined;
    if (messageId === undefined) return conversationErasure(conversation);
    const message = conversation.messages.find(({ id }) => id === messageId);
    return message && messageErasure(conversation.id, message, messageId !== this.source.messageId);
  }

  #excerpt(conversation: Conversation | null) {
    const index = conversation?.messages.findIndex(({ id }) => id === this.source.messageId) ?? -1;
    if (!conversation || index < 0)
      return empty("trash", "This message has been deleted", "Nothing of it is kept.");
    const { title, startedAt, messages } = conversation;
    const start = Math.max(0, index - this.#around.before);
    const end = index + this.#around.after + 1;
    return html`<bdi class="text statement">${title || "Untitled conversation"}</bdi>
      <div class="facts">
        <span>${date(startedAt)}</span><span>${count(messages.length, "message")}</span>
      </div>
      <div class="buttons">
        <button class="button risky" @click=${() => (this.deleting = {})}>
          ${icon("trash")} Delete conversation
        </button>
      </div>
      ${start > 0 ? this.#widen("before", "Show earlier messages") : nothing}
      ${repeat(
        messages.slice(start, end),
        ({ id }) => id,
        (message) => this.#message(message),
      )}
      ${end < messages.length ? this.#widen("after", "Show later messages") : nothing}`;
  }

  #message(message: Message) {
    return html`<div class="source">
      ${quotation(message, message.id === this.source.messageId)}
      <button
        class="link risky"
        aria-description=${shortened(message.content, 80)}
        @click=${() => (this.deleting = { messageId: message.id })}
      >
        ${icon("trash")} Delete message
      </button>
    </div>`;
  }

  #widen(side: "before" | "after", label: string) {
    const widen = () => {
      this.#around[side] += STEP;
      this.requestUpdate();
    };
    return html`<button class="link" @click=${widen}>${label}</button>`;
  }
}

define("annals-conversation", ConversationDetails);
