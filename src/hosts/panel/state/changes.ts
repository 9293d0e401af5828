import type { ScopeKeys } from "../../../index.ts";
import type { PanelEngine } from "../engine.ts";

/** What changed. Each implies those after it: a new memory is a new event, and can be searched. */
const DEPTHS = ["memories", "log", "index"] as const;
export type Change = (typeof DEPTHS)[number];

const THROTTLE_MS = 200;

export const identityOf = (keys: ScopeKeys): string =>
  JSON.stringify(Object.entries(keys).toSorted(([a], [b]) => (a < b ? -1 : 1)));

/** Tells views when their scope has changed, here or elsewhere, a few times a second at most. */
export class Changes {
  readonly #engine: PanelEngine;
  readonly #identity: string;
  readonly #followers = new Map<() => void, Change>();
  readonly #due = new Set<Change>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #unsubscribe: (() => void) | undefined;

  constructor(engine: PanelEngine, keys: ScopeKeys) {
    this.#engine = engine;
    this.#identity = identityOf(keys);
  }

  follow(interest: Change, follower: () => void): () => void {
    this.#unsubscribe ??= this.#engine.subscribe(({ scope, type }) => {
      const isNameless = Object.keys(scope).length === 0;
      if (!isNameless && identityOf(scope) !== this.#identity) return;
      this.#due.add(isNameless || /^(memory|subjects)\./.test(type) ? "memories" : "log");
      this.#timer ??= setTimeout(() => this.#flush(), THROTTLE_MS);
    });
    this.#followers.set(follower, interest);
    return () => {
      this.#followers.delete(follower);
      if (this.#followers.size > 0) return;
      this.#unsubscribe?.();
      this.#unsubscribe = undefined;
    };
  }

  /** For the panel's own doings, which should show without delay. */
  tell(change: Change): void {
    this.#due.add(change);
    this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const reached = DEPTHS.slice(DEPTHS.findIndex((change) => this.#due.has(change)));
    this.#due.clear();
    for (const [follower, interest] of this.#followers) if (reached.includes(interest)) follower();
  }
}
