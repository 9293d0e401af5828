import { Refusal } from "./failures.ts";
import type { ServerLimits } from "./limits.ts";

const MINUTE_MS = 60_000;
/** Beyond this, the caller that has been quiet for longest starts afresh. */
export const MAX_CALLERS = 10_000;

const tooMany = (what: string, seconds: number): Refusal =>
  new Refusal("rate_limited", `${what} Try again in ${seconds} s.`, {
    headers: { "retry-after": String(seconds) },
    details: { retryAfter: seconds },
  });

/** How much each caller has asked for lately, and has under way. */
export class Allowances {
  readonly #limits: Pick<ServerLimits, "requestsPerMinute" | "openRequests">;
  readonly #now: () => number;
  /** When each caller's allowance will be whole again. The latest caller is last. */
  readonly #wholeAt = new Map<string, number>();
  readonly #open = new Map<string, number>();

  constructor(
    limits: Pick<ServerLimits, "requestsPerMinute" | "openRequests">,
    now = () => performance.now(),
  ) {
    this.#limits = limits;
    this.#now = now;
  }

  /** A minute's allowance may be spent at once, and comes back evenly. A refusal spends none. */
  spend(caller: string, cost: number): void {
    const { requestsPerMinute } = this.#limits;
    const now = this.#now();
    const owedMs = Math.max((this.#wholeAt.get(caller) ?? now) - now, 0);
    const totalMs = owedMs + Math.min(cost / requestsPerMinute, 1) * MINUTE_MS;
    const waitMs = Math.round(totalMs - MINUTE_MS);
    if (waitMs > 0) {
      throw tooMany(
        `The limit is ${requestsPerMinute} requests a minute.`,
        Math.ceil(waitMs / 1000),
      );
    }
    this.#wholeAt.delete(caller);
    this.#wholeAt.set(caller, now + totalMs);
    if (this.#wholeAt.size > MAX_CALLERS) this.#wholeAt.delete(this.#wholeAt.keys().next().value!);
  }

  /** Returns what ends the request, which may be called more than once. */
  begin(caller: string, cost: number): () => void {
    const open = this.#open.get(caller) ?? 0;
    if (open >= this.#limits.openRequests) throw tooMany(`The limit is ${open} open requests.`, 1);
    this.spend(caller, cost);
    this.#open.set(caller, open + 1);
    let hasEnded = false;
    return () => {
      if (hasEnded) return;
      hasEnded = true;
      const left = this.#open.get(caller)! - 1;
      if (left === 0) this.#open.delete(caller);
      else this.#open.set(caller, left);
    };
  }
}
