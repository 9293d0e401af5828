import { nothingToWrite } from "../../domain/commands/decision.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { Limits } from "../../domain/limits.ts";
import type * as Wire from "../../domain/ports/memory-runtime.ts";
import {
  type Blueprint,
  checkScope,
  operationOf,
  scopeKeysOf,
  spaceOf,
} from "../../domain/records/blueprint.ts";
import { changeOf } from "../../domain/records/change.ts";
import { expireRecords, writeRecord, type Written } from "../../domain/records/commands.ts";
import { instantOf } from "../../domain/records/encodings.ts";
import { assertUnchanged, recordState, stateBodyOf } from "../../domain/records/operation-state.ts";
import { packageOf, type Place, placeOf, wireRecordsIn } from "../../domain/records/record.ts";
import { checkRead, select } from "../../domain/records/select.ts";
import { defined } from "../../domain/values.ts";
import { ScopeReader } from "../../projections/browse/reader.ts";
import { RecordReader } from "../../projections/records/reader.ts";
import type { Runtime } from "../runtime.ts";
import { transact } from "./desk.ts";
import { commitLifecycle } from "./lifecycle-commit.ts";
import type { Semantic } from "./semantic.ts";

/** After a long pause, the scopes whose records have expired are shared out over several requests. */
const SCOPES_PER_SWEEP = 64;

export interface BuiltInOptions {
  readonly runtime: Runtime;
  readonly limits: Limits;
  /** Finds the contract of a package, given its bound spaces. A rejection makes it unavailable. */
  readonly blueprintOf: (spaces: readonly Wire.BoundSpace[]) => Promise<Blueprint>;
  readonly semantic?: Semantic | undefined;
}

/** Annals's own MemoryRuntime: records are events in the engine's log. */
export class BuiltInMemory implements Wire.MemoryRuntime {
  readonly #options: BuiltInOptions;
  readonly #blueprints = new Map<string, Blueprint>();

  constructor(options: BuiltInOptions) {
    this.#options = options;
  }

  async initialize(spaces: readonly Wire.BoundSpace[]): Promise<Wire.MemoryCapabilities> {
    const packages: Wire.Attestation[] = [];
    for (const [id, first] of new Map(spaces.map((space) => [packageOf(space), space]))) {
      const attested = { package: first.package, version: first.package_version };
      try {
        this.#blueprints.set(
          id,
          await this.#options.blueprintOf(spaces.filter((space) => packageOf(space) === id)),
        );
        packages.push({ ...attested, ready: true });
      } catch (error) {
        if (!(error instanceof AnnalsError)) throw error;
        packages.push({ ...attested, ready: false, reason: error.message });
      }
    }
    const descriptor: Wire.MemoryDescriptor = {
      space_models: ["document", "collection", "sequence"],
      retrieval_modes: [
        "key",
        "filter",
        "chronological",
        "full_text",
        ...(this.#options.semantic ? (["semantic"] as const) : []),
      ],
      retention_actions: ["delete", "archive"],
      constraints: ["append_only"],
      capacity: true,
      durable_trigger_state: true,
      atomic_batches: true,
    };
    return { descriptor, packages };
  }

  async read(request: Wire.ReadRequest): Promise<Wire.ReadResult> {
    const { space, mode, record_id, record_type, query = "", limit } = request;
    checkRead(this.#blueprint(request), request);
    const now = await this.#sweep(request);
    const reader = this.#reader(request);
    if (mode === "key") {
      return {
        records: await (record_id === undefined
          ? reader.active(space, now)
          : reader.byId(space, record_id, now)),
      };
    }
    const records = select(await reader.active(space, now, record_type), request);
    if (mode !== "semantic") return { records: records.slice(0, limit) };
    const { semantic } = this.#options;
    if (!semantic)
      throw new AnnalsError(
        "embedder_unavailable",
        "A semantic read needs an embedding provider, and this runtime has none.",
      );
    const ranked = await semantic.rank(records, query);
    // Embedding takes time, and what was changed or deleted meanwhile must not be served.
    const current = new Map((await reader.active(space, now)).map((record) => [record.id, record]));
    return {
      ...ranked,
      records: ranked.records.flatMap(({ id }) => current.get(id) ?? []).slice(0, limit),
    };
  }

  async count(request: Wire.CountRequest): Promise<{ count: number }> {
    const { space, scope, record_type } = request;
    checkScope(scope, spaceOf(this.#blueprint(request), space).scope, `the space ${space}`);
    const now = await this.#sweep(request);
    return {
      count: (await this.#reader(request).shelves()).active(space, now, record_type).length,
    };
  }

  async write(request: Wire.WriteRequest): Promise<Wire.WriteResult> {
    const { runtime, limits } = this.#options;
    const blueprint = this.#blueprint(request);
    const place = placeIn(request);
    const change = changeOf(blueprint, request, {
      now: instantOf(request.now),
      limits,
      isDirect: true,
    });
    const written = await transact(runtime, place, await this.#sweep(request), async (desk) => {
      await desk(place, expireRecords(blueprint));
      return desk(place, writeRecord(change, "host"));
    });
    const [record] = recordsOf(place, written);
    return defined({
      record_id: written.id,
      record,
      ...(await this.#embed(blueprint, record ? [record] : [])),
    });
  }

  async loadOperationState(request: Wire.OperationRequest): Promise<Wire.LoadedState> {
    return this.#reader(this.#placeOfOperation(request)).operationState(request.operation);
  }

  async storeOperationState(
    request: Wire.OperationRequest & Wire.Unchanged,
    state: Wire.OperationState,
  ): Promise<void> {
    const { operation, annals_revision } = request;
    const place = this.#placeOfOperation(request);
    const record = recordState(operation, stateBodyOf(state), { origin: "engine" });
    await transact(this.#options.runtime, place, instantOf(request.now), async (desk) => {
      await desk(place, (ledger) =>
        nothingToWrite(assertUnchanged(ledger, operation, annals_revision)),
      );
      await desk(place, record);
    });
  }

  async commitLifecycle(request: Wire.LifecycleCommit): Promise<Wire.LifecycleResult> {
    const { runtime, limits } = this.#options;
    const blueprint = this.#blueprint(request);
    const { outputs, sources } = await commitLifecycle(runtime, blueprint, request, limits);
    await this.#embed(
      blueprint,
      outputs.flatMap((output, index) => recordsOf(request.output_writes[index]!, output)),
    );
    return {
      output_record_ids: outputs.map(({ id }) => id),
      source_record_ids: sources.map(({ id }) => id),
    };
  }

  /** Applies expiry in the package's other scopes too, which no one may ever visit again. Resolves to `now`. */
  async #sweep(request: Wire.PackageId & { now: string }): Promise<number> {
    const { runtime } = this.#options;
    const { log, blobs } = runtime.services.store;
    const now = instantOf(request.now);
    const expire = expireRecords(this.#blueprint(request));
    for (const stream of (await blobs.alarms?.(packageOf(request), now, SCOPES_PER_SWEEP)) ?? []) {
      const sweeping = async () => {
        const keys = await new ScopeReader(log, stream, 0).keys();
        if (keys)
          await transact(runtime, placeOf(keys), now, (desk) => desk(placeOf(keys), expire));
      };
      // One damaged scope must not stop the others. What has expired is not served either way.
      await sweeping().catch(() => undefined);
    }
    return now;
  }

  async #embed(blueprint: Blueprint, records: readonly Wire.WireRecord[]) {
    const wanted = records.filter(
      ({ space, archived_at }) =>
        !archived_at && spaceOf(blueprint, space).retrieval.modes.includes("semantic"),
    );
    return wanted.length > 0 ? this.#options.semantic?.embed(wanted) : undefined;
  }

  #reader(place: Place): RecordReader {
    return new RecordReader(this.#options.runtime.services.store, place);
  }

  #placeOfOperation(request: Wire.OperationRequest): Place {
    const blueprint = this.#blueprint(request);
    const keys = scopeKeysOf(blueprint, operationOf(blueprint, request.operation));
    checkScope(request.scope, keys, `the operation ${request.operation}`);
    return placeIn(request);
  }

  #blueprint(id: Wire.PackageId): Blueprint {
    const blueprint = this.#blueprints.get(packageOf(id));
    if (blueprint) return blueprint;
    throw new AnnalsError("package_unavailable", `This runtime does not serve ${packageOf(id)}.`);
  }
}

/** A write waits its turn, and by then the caller may have changed its own object. */
const placeIn = (request: Place): Place => ({
  package: request.package,
  package_version: request.package_version,
  scope: { ...request.scope },
});

const recordsOf = (place: Place, { event }: Written): Wire.WireRecord[] =>
  event ? [wireRecordsIn(place)(event)] : [];
