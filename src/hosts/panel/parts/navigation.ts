import { html, nothing } from "lit";
import { number } from "../words/format.ts";
import { icon } from "./icons.ts";
import type { Section } from "./view.ts";

/** The second part is dropped where there is little room. */
const SECTIONS: readonly (readonly [Section, string, string?])[] = [
  ["memories", "Memories"],
  ["timeline", "Timeline"],
  ["entities", "People", " and things"],
  ["conflicts", "Conflicts"],
  ["profile", "Profile"],
  ["activity", "Activity"],
  ["data", "Import", " and export"],
];

const STEPS: Readonly<Record<string, number>> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
};

function moveAlong(event: KeyboardEvent): void {
  const tabs = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  const step = STEPS[event.key];
  const here = tabs.indexOf(event.target as HTMLButtonElement);
  const next = step ? (here + step) % tabs.length : { Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  tabs.at(next)?.focus();
  tabs.at(next)?.click();
}

export const navigation = (
  current: Section,
  waiting: Partial<Record<Section, number>>,
  visit: (section: Section) => void,
) =>
  html`<div class="tabs" role="tablist" aria-label="Memory" @keydown=${moveAlong}>
    ${SECTIONS.map(([section, name, rest = ""]) => {
      const count = waiting[section] ?? 0;
      return html`<button
        id="tab-${section}"
        role="tab"
        title=${name + rest}
        aria-label=${count > 0 ? `${name}${rest}, ${number(count)} to look at` : name + rest}
        aria-selected=${section === current}
        aria-controls="view"
        tabindex=${section === current ? 0 : -1}
        @click=${() => visit(section)}
      >
        ${icon(section)}<span class="name">${name}<span class="rest">${rest}</span></span>
        ${count > 0 ? html`<span class="count">${count > 99 ? "99+" : count}</span>` : nothing}
      </button>`;
    })}
  </div>`;
