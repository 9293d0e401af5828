import { html, nothing, type PropertyDeclarations } from "lit";
import type { Message } from "../../../index.ts";
import { moment, shortened } from "../words/format.ts";
import { speakerOf } from "../words/memory.ts";
import { define, View } from "./view.ts";

const FIRST_LENGTH = 600;

/** A message may hold megabytes, so it unfolds in steps. */
class Quotation extends View {
  static override properties: PropertyDeclarations = {
    message: { attribute: false },
    length: { state: true },
  };

  declare message: Message;
  declare private length: number | undefined;

  protected override render() {
    const { content, at, attachments = [] } = this.message;
    const length = this.length ?? FIRST_LENGTH;
    const unfold = () => (this.length = length * 8);
    return html`<div class="facts">
        <bdi class="speaker">${speakerOf(this.message)}</bdi><span>${moment(at)}</span>
      </div>
      <bdi class="text">${shortened(content, length)}</bdi>
      ${attachments.map(({ name }) => html`<bdi class="tag">${name}</bdi>`)}
      ${content.length > length ? html`<button class="link" @click=${unfold}>Show more</button>` : nothing}`;
  }
}

define("annals-message", Quotation);

export const quotation = (message: Message, isMarked = false) =>
  html`<annals-message class=${isMarked ? "marked" : ""} .message=${message}></annals-message>`;
