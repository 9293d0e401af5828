import { LitElement, type PropertyDeclarations, type PropertyValues } from "lit";
import type { Session } from "../state/session.ts";

export type Section =
  | "memories"
  | "timeline"
  | "entities"
  | "conflicts"
  | "profile"
  | "activity"
  | "data";

/** What the pane beside a view shows. */
export type Subject = { memory: string } | { conversation: string; messageId: string };

/** What a view may ask of the shell. */
export interface Requests {
  /** Nothing closes the pane. */
  inspect: Subject | undefined;
  visit: { section: Section; entity?: string };
  announce: string;
}

/** Does nothing on a server, or when another copy of the panel came first. */
export function define(name: string, element: CustomElementConstructor): void {
  if (typeof customElements === "undefined" || customElements.get(name)) return;
  customElements.define(name, element);
}

export const focusedNear = (node: Node): Element | null =>
  (node.getRootNode() as Partial<DocumentOrShadowRoot>).activeElement ?? null;

/** A part of the panel. All share its one shadow root, and so its styles and its ids. */
export class View extends LitElement {
  static override properties: PropertyDeclarations = { session: { attribute: false } };

  declare session: Session;

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  /** Keeps the keyboard's place when the control that had it goes away. */
  protected override update(changed: PropertyValues): void {
    const hadFocus = this.contains(focusedNear(this));
    super.update(changed);
    if (hadFocus && !focusedNear(this)) this.focusHeading();
  }

  focusHeading(): void {
    this.querySelector<HTMLElement>("[tabindex='-1']:is(h2, h3)")?.focus({ preventScroll: true });
  }

  protected ask<Name extends keyof Requests>(name: Name, detail: Requests[Name]): void {
    this.dispatchEvent(new CustomEvent(name, { detail, bubbles: true }));
  }
}

export const valueOf = (event: Event): string => (event.target as HTMLInputElement).value;
