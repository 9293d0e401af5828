import { html, nothing, type PropertyDeclarations } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Conversation } from "../../../index.ts";
import { pane } from "../parts/inspector.ts";
import { quotation } from "../parts/message.ts";
import { answer, empty } from "../parts/states.ts";
import { define, View } from "../parts/view.ts";
import { Query } from "../state/query.ts";
import { count, date } from "../words/format.ts";

const STEP = 10;

/** A message among those around it. */
class ConversationDetails extends View {
  static override properties: PropertyDeclarations = { source: { attribute: false } };

  declare source: { conversation: string; messageId: string };
  readonly #around = { before: 1, after: 2 };
  readonly #conversation = new Query(
    this,
    async () => (await this.session.scope.conversation(this.source.conversation)) ?? null,
  );

  protected override render() {
    return pane(
      "Conversation",
      () => this.ask("inspect", undefined),
      answer(this.#conversation, (found) => this.#excerpt(found)),
    );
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
      ${start > 0 ? this.#widen("before", "Show earlier messages") : nothing}
      ${repeat(
        messages.slice(start, end),
        ({ id }) => id,
        (message) => quotation(message, message.id === this.source.messageId),
      )}
      ${end < messages.length ? this.#widen("after", "Show later messages") : nothing}`;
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
