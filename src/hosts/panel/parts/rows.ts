/** Memories and passages in brief. Stored text only ever goes into text nodes, inside `bdi`. */
import { html, nothing } from "lit";
import type { Memory, PassageHit } from "../../../index.ts";
import { capitalised, date, shortened } from "../words/format.ts";
import { periodOf, speakerOf, standingOf } from "../words/memory.ts";
import { icon } from "./icons.ts";

const ROW_LENGTH = 400;
const NAMES_IN_A_ROW = 3;

export function badge(memory: Memory) {
  const { label, tone } = standingOf(memory);
  return html`<span class="badge ${tone}">${label}</span>`;
}

function highlighted(text: string, query: string) {
  const words = query.match(/[\p{L}\p{N}]{3,}/gu)?.slice(0, 12);
  if (!words) return shortened(text, ROW_LENGTH);
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${words.join("|")})`, "iu");
  // A long passage starts near its first match, which would otherwise be cut off.
  const match = text.search(pattern);
  const start = match > 120 ? text.indexOf(" ", match - 60) + 1 : 0;
  return shortened(start > 0 && start <= match ? `…${text.slice(start)}` : text, ROW_LENGTH)
    .split(pattern)
    .map((piece, index) => (index % 2 === 1 ? html`<mark>${piece}</mark>` : piece));
}

export function memoryRow(memory: Memory, query = "") {
  const isPlain = standingOf(memory).tone === "good";
  return html`<div class="row ${memory.status === "retired" ? "past" : ""}">
    <bdi class="text">${highlighted(memory.text, query)}</bdi>
    <div class="facts">
      ${isPlain ? nothing : badge(memory)}
      <bdi>${capitalised(memory.kind)}</bdi>
      <span>${periodOf(memory)}</span>
      ${memory.entities.slice(0, NAMES_IN_A_ROW).map((name) => html`<bdi class="tag">${name}</bdi>`)}
    </div>
  </div>`;
}

export const passageRow = (passage: PassageHit, query: string) =>
  html`<div class="row">
    <bdi class="text">${highlighted(passage.text, query)}</bdi>
    <div class="facts">
      ${passage.outdated ? html`<span class="badge quiet">Out of date</span>` : nothing}
      <span class="origin">${icon("message")} Message</span>
      <bdi>${speakerOf(passage)}</bdi>
      <span>${date(passage.at)}</span>
    </div>
  </div>`;
