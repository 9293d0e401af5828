import { randomUUID } from "node:crypto";
import { checkedMemory } from "../../actors/providers/checked.ts";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import type * as Port from "../../domain/ports/memory-runtime.ts";
import { timestampOf } from "../../domain/records/encodings.ts";
import { expectSame } from "../expectations.ts";
import { PACKAGE, SCHEMA_VERSION, type SpaceName, SPACES, VERSIONS } from "./blueprint.ts";

/** A runtime's `close`, if it has one, is called before it is opened again. */
export type OpenRuntime = () => OpenedRuntime | Promise<OpenedRuntime>;
type OpenedRuntime = Port.MemoryRuntime & { close?(): unknown };

export type Check = (subject: Subject) => Promise<void>;

/** Thrown when a check asks for something that the runtime does not advertise. */
export class Skip extends Error {}

/** Years from the real time, so a runtime that reads its own clock is found out. */
const START = Date.UTC(2021, 2, 1, 9);

/** The runtime under test, with a clock and scopes of its own. */
export class Subject {
  readonly user = `user-${randomUUID()}`;
  readonly id = { package: PACKAGE, package_version: VERSIONS[0] };
  runtime!: Port.MemoryRuntime;
  #descriptor!: Port.MemoryDescriptor;
  #opened: OpenedRuntime | undefined;
  #seconds = 0;
  readonly #open: OpenRuntime;
  readonly #spaces: readonly Port.BoundSpace[];
  readonly #trustsHost: boolean;

  constructor(open: OpenRuntime, spaces: readonly Port.BoundSpace[], trustsHost: boolean) {
    this.#open = open;
    this.#spaces = spaces;
    this.#trustsHost = trustsHost;
  }

  async restart(): Promise<void> {
    await this.close();
    this.#opened = await this.#open();
    this.runtime = checkedMemory(this.#opened);
    const { descriptor, packages } = await this.runtime.initialize(this.#spaces);
    this.#descriptor = descriptor;
    for (const version of VERSIONS) {
      const entry = packages.find((each) => each.package === PACKAGE && each.version === version);
      if (entry?.ready) continue;
      throw new Error(`expected ${PACKAGE}@${version} to be attested. ${entry?.reason ?? ""}`);
    }
  }

  async close(): Promise<void> {
    const opened = this.#opened;
    this.#opened = undefined;
    await opened?.close?.();
  }

  get now(): string {
    return timestampOf(START + this.#seconds * 1000);
  }

  /** Sets the clock, in seconds from the check's start. */
  at(seconds: number): this {
    this.#seconds = seconds;
    return this;
  }

  needs(flag: "durable_trigger_state" | "atomic_batches"): void {
    skipUnless(this.#descriptor[flag], flag);
  }

  needsOwnChecks(): void {
    if (this.#trustsHost) throw new Skip("The runtime leaves this to its host.");
  }

  scopeOf(keys: readonly string[]): ScopeKeys {
    return Object.fromEntries(keys.map((key) => [key, key === "user" ? this.user : "c1"]));
  }

  partition(space: SpaceName): Port.Partition {
    const { model, retention, capacity, constraints, scope } = SPACES[space];
    const offered = this.#descriptor;
    skipUnless(offered.space_models.includes(model), `${model} spaces`);
    if (retention)
      skipUnless(offered.retention_actions.includes(retention.on_expire), "that expiry action");
    if (capacity) skipUnless(offered.capacity, "capacity");
    if (constraints) skipUnless(offered.constraints.includes("append_only"), "append_only");
    return { ...this.id, space, scope: this.scopeOf(scope) };
  }

  request(space: SpaceName, operation: Port.WriteOperation, more: Write = {}): Port.WriteRequest {
    return {
      ...this.partition(space),
      now: this.now,
      space_model: SPACES[space].model,
      record_type: "note",
      schema_version: SCHEMA_VERSION,
      operation,
      provenance: {},
      ...more,
    };
  }

  write(space: SpaceName, operation: Port.WriteOperation, more: Write): Promise<Port.WriteResult> {
    return this.runtime.write(this.request(space, operation, more));
  }

  /** Resolves to the new record's id. */
  async create(space: SpaceName, text: string, more: Write = {}): Promise<string> {
    return (await this.write(space, "create", { content: { text }, ...more })).record_id;
  }

  async read(space: SpaceName, mode: Port.RetrievalMode, more: Read = {}) {
    skipUnless(this.#descriptor.retrieval_modes.includes(mode), `${mode} reads`);
    const request = { ...this.partition(space), now: this.now, mode, ...more };
    return (await this.runtime.read(request)).records;
  }

  async get(space: SpaceName, id?: string, more: Read = {}): Promise<Port.WireRecord | undefined> {
    const records = await this.read(space, "key", { record_id: id, ...more });
    expectSame(records.length > 1, false, "a read by key gives several records");
    return records[0];
  }

  async texts(space: SpaceName, mode: Port.RetrievalMode, more: Read = {}): Promise<unknown[]> {
    return (await this.read(space, mode, more)).map(textOf);
  }

  async count(space: SpaceName, more: Partial<Port.CountRequest> = {}): Promise<number> {
    return (await this.runtime.count({ ...this.partition(space), now: this.now, ...more })).count;
  }
}

type Write = Partial<Port.WriteRequest>;
type Read = Partial<Port.ReadRequest>;

function skipUnless(isAdvertised: boolean, what: string): void {
  if (!isAdvertised) throw new Skip(`The runtime does not advertise ${what}.`);
}

export const textOf = (record: Port.WireRecord | undefined): unknown =>
  (record?.content as Port.JsonObject | undefined)?.text;

/** In seconds from the check's start, so that every spelling of a time compares alike. */
export const secondsOf = (time: string | null | undefined): number | null =>
  time ? (Date.parse(time) - START) / 1000 : null;

export async function expectRefusal(work: Promise<unknown>, code: string, what: string) {
  const got = await work.then(
    () => "success",
    (error: unknown) => {
      if (!(error instanceof AnnalsError)) throw error;
      return error.code === code ? code : `${String(error.details.wireCode)}: ${messageOf(error)}`;
    },
  );
  expectSame(got, code, what);
}
