/** How every view looks while it waits, has nothing to show, or has failed. */
import { html, nothing } from "lit";
import type { Action } from "../state/action.ts";
import type { Query } from "../state/query.ts";
import { explain } from "../words/errors.ts";
import { icon, type IconName } from "./icons.ts";

export const loading = () =>
  html`<div class="loading" role="status" aria-label="Loading"><i></i><i></i><i></i><i></i></div>`;

export const empty = (name: IconName, title: string, advice: string, actions: unknown = nothing) =>
  html`<div class="blank">
    <span class="emblem">${icon(name)}</span>
    <h3>${title}</h3>
    <p>${advice}</p>
    <div class="buttons">${actions}</div>
  </div>`;

const failed = (error: unknown, retry: () => void) =>
  html`<div class="blank" role="alert">
    <span class="emblem danger">${icon("warning")}</span>
    <h3>This could not be loaded</h3>
    <p>${explain(error)}</p>
    <div class="buttons"><button class="button" @click=${retry}>Try again</button></div>
  </div>`;

export function answer<Value>(query: Query<Value>, show: (value: Value) => unknown): unknown {
  if (query.failure) return failed(query.failure.error, query.retry);
  return query.value === undefined ? loading() : show(query.value);
}

const NOTE_ICONS = { good: "check", quiet: "info", warning: "warning", danger: "warning" } as const;

export const note = (tone: keyof typeof NOTE_ICONS, body: unknown) =>
  html`<div class="note ${tone}" role=${tone === "danger" ? "alert" : "status"}>
    ${icon(NOTE_ICONS[tone])}
    <div>${body}</div>
  </div>`;

export const failureOf = ({ failure }: Action) =>
  failure ? note("danger", explain(failure.error)) : nothing;

export const heading = (title: string, lead: unknown, actions: unknown = nothing) =>
  html`<header class="heading">
    <div>
      <h2 tabindex="-1">${title}</h2>
      <p>${lead}</p>
    </div>
    ${actions}
  </header>`;
