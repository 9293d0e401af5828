import { html } from "lit";
import { icon } from "./icons.ts";

/** The pane beside a view. Its body takes the focus so that a keyboard can scroll it. */
export const pane = (title: string, close: () => void, body: unknown) =>
  html`<header>
      <h2 tabindex="-1">${title}</h2>
      <button class="button bare" aria-label="Close details" @click=${close}>
        ${icon("close")}
      </button>
    </header>
    <div class="scroll" tabindex="0" role="group" aria-label=${title}>${body}</div>`;
