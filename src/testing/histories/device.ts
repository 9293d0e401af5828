import type { Annals } from "../../annals.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { streamOf } from "../../domain/keys.ts";
import type { Clock } from "../../domain/ports/clock.ts";
import { openAnnals } from "../../index.ts";
import { type Fault, type FaultyStore, faultyStore } from "../faulty-store.ts";
import type { OpenStore } from "../store-contract.ts";
import type { User } from "./arbitraries.ts";
import { differences, erasedWordsIn, nameOf, servedBy } from "./comparison.ts";
import { HeldExtractor } from "./held-extractor.ts";
import { ReferenceModel } from "./model.ts";

export type Models = Readonly<Record<User, ReferenceModel>>;

interface Tab {
  readonly annals: Annals;
  readonly store: FaultyStore;
}

/** One store, the engines that are open on it, and what the model says that it holds. */
export class Device {
  models: Models = { ana: new ReferenceModel(), ben: new ReferenceModel() };
  /** The engine's id for each memory that it has served. */
  readonly ids = new Map<string, string>();
  readonly extractor = new HeldExtractor();
  readonly #tabs = new Map<number, Tab>();
  readonly #openStore: OpenStore;
  readonly #clock: Clock;

  constructor(openStore: OpenStore, clock: Clock) {
    this.#openStore = openStore;
    this.#clock = clock;
  }

  /** Opens it if need be. */
  async engine(tab = 0): Promise<Annals> {
    return (await this.#tab(tab)).annals;
  }

  async idle(): Promise<void> {
    await this.engine();
    for (const { annals } of this.#tabs.values()) await annals.idle();
  }

  /** Resolves to whether the work finished despite the fault. One that lasts ends in a crash. */
  async suffer(fault: Fault, work: () => Promise<unknown>): Promise<boolean> {
    const { store } = await this.#tab(0);
    store.inject(fault);
    try {
      await work();
      return true;
    } catch (error) {
      const injected = fault.code ?? "store_unavailable";
      if (error instanceof AnnalsError && error.code === injected) return false;
      throw error;
    } finally {
      if (fault.lasts) await this.crash();
      else store.heal();
    }
  }

  /** Cuts the engines off from the store first, so that closing can finish nothing. */
  async crash(): Promise<void> {
    const tabs = [...this.#tabs.values()];
    this.#tabs.clear();
    for (const { store } of tabs) store.inject({ lasts: true });
    for (const { annals } of tabs) await annals.close();
  }

  /** Resolves to the first of the models that the scope agrees with, and throws if there is none. */
  async expectOneOf(user: User, models: readonly ReferenceModel[]): Promise<ReferenceModel> {
    const { annals, store } = await this.#tab(0);
    const served = await servedBy(annals.scope({ user }));
    for (const memory of served.memories) this.ids.set(nameOf(memory), memory.id);
    const events = await store.log.read(streamOf({ user }), { limit: 100_000 });
    const stored = events.map(({ body }) => body).join();

    const failures: string[] = [];
    for (const model of new Set(models)) {
      const leaks = erasedWordsIn(stored, model).map((word) => `erased ${word} is in the log`);
      const found = [...differences(served, model), ...leaks];
      if (found.length === 0) return model;
      failures.push(found.join("; "));
    }
    throw new Error(`${user}'s scope differs from the model: ${failures.join("\n  or else: ")}`);
  }

  /** As `expectOneOf`, and the model carries on from the one that agreed. */
  async advanceTo(user: User, ...models: ReferenceModel[]): Promise<void> {
    const agreed = await this.expectOneOf(user, models);
    this.models = { ...this.models, [user]: agreed };
  }

  async #tab(index: number): Promise<Tab> {
    const open = this.#tabs.get(index);
    if (open) return open;
    const store = faultyStore(await this.#openStore());
    const steps = { extractor: this.extractor, judge: false, summariser: false } as const;
    const annals = await openAnnals({ store, clock: this.#clock, embedder: false, ...steps });
    this.#tabs.set(index, { annals, store });
    return { annals, store };
  }
}
