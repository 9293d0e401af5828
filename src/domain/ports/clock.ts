/** The time. A clock that also has timers drives every delay and retry in the engine. */
export interface Clock {
  now(): Date;
  setTimeout?(callback: () => void, delayMs: number): unknown;
  clearTimeout?(timer: unknown): void;
}
