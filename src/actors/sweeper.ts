/** Takes up the work that an earlier run left, or on a shared store, that no other node is seeing to. */
import type { StreamPage } from "../domain/ports/store.ts";
import type { Timers } from "./runtime.ts";
import type { ScopeActor } from "./scope.ts";
import { type Services, workersOf } from "./services.ts";
import { flush, isBackingOff, isFinished, pagesOfStreams, reachedBy } from "./upkeep.ts";

/** A sweep moves on from a scope that is slow, until this many are under way. */
const MAX_SCOPES_AT_ONCE = 8;
const MAX_PAUSE_MS = 300_000;

/** The engine's scopes. */
export interface Scopes {
  isLoaded(stream: string): boolean;
  load(stream: string): ScopeActor;
  /** Does nothing to one that is at work. */
  unload(stream: string): void;
}

/** How long sweeps leave alone a stream that the last one could not finish. */
interface Pause {
  readonly lengthMs: number;
  readonly endsAt: number;
  /** Unless it was failing, an event after this one ends the pause. */
  readonly seq: number | undefined;
}

export class Sweeper {
  readonly #services: Services;
  readonly #timers: Timers;
  readonly #scopes: Scopes;
  readonly #underWay = new Map<string, Promise<void>>();
  /** Kept here, since a projector's own backoff goes when its scope is unloaded. */
  readonly #pauses = new Map<string, Pause>();

  constructor(services: Services, timers: Timers, scopes: Scopes) {
    this.#services = services;
    this.#timers = timers;
    this.#scopes = scopes;
  }

  /** Covers the streams whose ids follow `after`. The slow ones may outlast it. */
  async sweep(after: string | undefined, signal: AbortSignal): Promise<void> {
    const { log, leases } = this.#services.store;
    const workers = workersOf(this.#services);
    const list = (page: StreamPage) =>
      leases?.unattended(workers, this.#leaseMs, page) ?? log.due(workers, page);
    for (const [stream, { endsAt }] of this.#pauses)
      if (endsAt + MAX_PAUSE_MS + this.#leaseMs < this.#now) this.#pauses.delete(stream);

    for await (const stream of pagesOfStreams(list, after)) {
      if (this.#underWay.has(stream) || (await this.#isPaused(stream))) continue;
      while (this.#underWay.size >= MAX_SCOPES_AT_ONCE) await Promise.race(this.#underWay.values());
      if (signal.aborted) return;
      const visit = this.#visit(stream).finally(() => this.#underWay.delete(stream));
      this.#underWay.set(stream, visit);
      await this.#awaitBriefly(visit, signal);
    }
  }

  get #leaseMs(): number {
    return this.#services.learning.limits.leaseMs;
  }

  get #now(): number {
    return this.#services.clock.now().getTime();
  }

  async #isPaused(stream: string): Promise<boolean> {
    const { log } = this.#services.store;
    const pause = this.#pauses.get(stream);
    if (!pause || pause.endsAt <= this.#now) return false;
    return pause.seq === undefined || pause.seq === (await log.head(stream))?.seq;
  }

  async #visit(stream: string): Promise<void> {
    const wasLoaded = this.#scopes.isLoaded(stream);
    const scope = this.#scopes.load(stream);
    // One that is failing has its own timer, which sweeps must not hurry.
    if (!isBackingOff(scope)) await flush(scope);
    // On a device, sweeps are rare, and it is the scope that tries again.
    if (!this.#services.store.leases || scope.getSnapshot().status !== "active") return;

    if (isFinished(scope)) this.#pauses.delete(stream);
    else this.#pause(stream, isBackingOff(scope) ? undefined : reachedBy(scope));
    // Or other people's scopes would push out those that this node serves.
    if (!wasLoaded) this.#scopes.unload(stream);
  }

  #pause(stream: string, seq: number | undefined): void {
    const lastMs = this.#pauses.get(stream)?.lengthMs ?? this.#leaseMs;
    const lengthMs = Math.min(2 * lastMs, MAX_PAUSE_MS);
    this.#pauses.set(stream, { lengthMs, endsAt: this.#now + lengthMs, seq });
  }

  async #awaitBriefly(visit: Promise<void>, signal: AbortSignal): Promise<void> {
    let moveOn!: () => void;
    const impatience = new Promise<void>((resolve) => (moveOn = resolve));
    const timer = this.#timers.setTimeout(moveOn, this.#leaseMs);
    signal.addEventListener("abort", moveOn);
    try {
      await Promise.race([visit, impatience]);
    } finally {
      this.#timers.clearTimeout(timer);
      signal.removeEventListener("abort", moveOn);
    }
  }
}
