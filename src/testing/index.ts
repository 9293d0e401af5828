/** `annals/testing`: checks for a store adapter, a provider or a host, under any test runner. */
export { DRILLS, runDrills } from "./drills/index.ts";
export type {
  DrillCheck,
  DrillName,
  DrillOptions,
  DrillReport,
  DrillResult,
} from "./drills/index.ts";
export { type Fault, type FaultyStore, faultyStore, type StoreMethod } from "./faulty-store.ts";
export { commands, faults, histories } from "./histories/arbitraries.ts";
export type { Command, History, HistoryOptions, Step } from "./histories/arbitraries.ts";
export { checkHistories, type CheckOptions } from "./histories/check.ts";
export { type Action, type Prediction, ReferenceModel } from "./histories/model.ts";
export { runHistory, type RunOptions, type Totals } from "./histories/run.ts";
export {
  type ConformanceCheck,
  type ConformanceOptions,
  memoryConformance,
  type OpenRuntime,
  type RuntimeFactory,
} from "./memory-conformance.ts";
export { type SimulatedClock, simulatedClock } from "./simulated-clock.ts";
export {
  type OpenStore,
  type StoreCheck,
  storeContract,
  type StoreFactory,
} from "./store-contract.ts";
export { StrictHost, type StrictLaunch } from "./strict-host.ts";
export { strictMemory } from "./strict-host/memory.ts";

// What an adapter is written against.
export type { StoredEvent } from "../domain/codec.ts";
export type { Head } from "../domain/head.ts";
export type { Leases } from "../domain/ports/leases.ts";
export { isStaging, stagingStream } from "../domain/ports/store.ts";
export type {
  Append,
  BlobStore,
  EventLog,
  Graft,
  LookUp,
  ProjectionCommit,
  ReadRange,
  Store,
  StreamPage,
  TaggedEvent,
} from "../domain/ports/store.ts";
export type { TableChanges, TableRows } from "../domain/ports/tables.ts";
export type { VectorSearch } from "../domain/ports/vector-search.ts";
