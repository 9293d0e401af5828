import type { Event } from "../domain/events.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import type { JobKind } from "../domain/learning/jobs.ts";
import type { Limits } from "../domain/limits.ts";
import type { Clock } from "../domain/ports/clock.ts";
import type { Extractor, Judge, Summariser } from "../domain/ports/learning.ts";
import type { Exclusively } from "../domain/ports/leases.ts";
import type { Recent } from "../domain/ports/recent.ts";
import type { Store } from "../domain/ports/store.ts";
import type { Leadership } from "../domain/ports/tabs.ts";
import type { Stretch } from "../projections/checkpoint.ts";
import type { CheckedReranker } from "../projections/recall/reranker.ts";
import type { Encoder } from "../projections/vector/encoder.ts";

/** How an engine decides what to keep. A step that is missing is turned off. */
export interface Learning {
  readonly extractor: Extractor | undefined;
  readonly judge: Judge | undefined;
  readonly summariser: Summariser | undefined;
  /** Finds the memory that a remark means, even when new memories are not judged. */
  readonly interpreter: Judge;
  readonly spokenErasure: boolean;
  /** How many jobs share a commit. Slow ones do not, so that none waits for the rest. */
  readonly batchSize: number;
  readonly limits: Limits;
  /** The jobs that have failed since the engine opened. */
  readonly failedJobs: Set<string>;
  /** The imports that are under way, each with its stream. */
  readonly imports: Set<{ readonly stream: string }>;
}

/** All that the machines know of the world. */
export interface Services {
  readonly store: Store;
  readonly encoder: Encoder | undefined;
  readonly reranker: CheckedReranker | undefined;
  /** Absent for an engine that shares its background work with no other. */
  readonly leadership: Leadership | undefined;
  readonly recent: Recent | undefined;
  /** Absent unless the store has leases. */
  readonly exclusively: Exclusively | undefined;
  /** Whether it looks for work in scopes that it has not been asked about. */
  readonly sweeps: boolean;
  readonly answersEarly: boolean;
  readonly learning: Learning;
  readonly clock: Clock;
  /** 128 random bits, in hex. */
  readonly newId: () => string;
  /** Lets the host's event loop turn, which a synchronous store never would. */
  readonly breathe: () => Promise<void>;
  readonly publish: (stream: string, keys: ScopeKeys, events: readonly Event[]) => void;
  /** The same for events that are too many to hold. */
  readonly announce: (stream: string, written: Stretch) => void;
}

export const jobsOf = ({ learning }: Services): JobKind[] => [
  ...(learning.extractor ? (["distil"] as const) : []),
  ...(learning.judge ? (["judge"] as const) : []),
  ...(learning.summariser ? (["summarise"] as const) : []),
];

/** Names the background work that this engine does. Another embedder has other work to do. */
export const workersOf = (services: Services): string =>
  [services.encoder?.space ?? "words", ...jobsOf(services)].join("+");

export const isOnDuty = ({ leadership }: Services): boolean => leadership?.isOnDuty ?? true;
