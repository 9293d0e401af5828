import type { Runtime } from "./actors/runtime.ts";
import { type Audit, audit } from "./auditing.ts";
import {
  backup,
  logOf,
  repair,
  type RepairReport,
  restore,
  type RestoreReport,
} from "./backups.ts";
import type { Forgotten } from "./domain/commands/forget.ts";
import { AnnalsError, rethrow } from "./domain/errors.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import type { SqlRow, SqlValue } from "./domain/ports/recent.ts";
import { checked, INPUTS, Keys } from "./inputs.ts";
import type {
  AuditOptions,
  BackupOptions,
  RepairOptions,
  RestoreOptions,
  ScopesOptions,
} from "./options.ts";
import type { Page } from "./projections/browse/page.ts";
import type { ScopeHost } from "./scope-access.ts";
import { listScopes, scopesHolding } from "./scope-listing.ts";
import { Scope } from "./scope.ts";
import { runSql } from "./sql.ts";
import { type Status, statusOf } from "./status.ts";
import type { Listener, Subscriptions } from "./subscriptions.ts";

/** An open engine. Get one from `openAnnals`. */
export class Annals implements AsyncDisposable {
  readonly #runtime: Runtime;
  readonly #host: ScopeHost;
  readonly #subscriptions: Subscriptions;
  readonly #closing = new AbortController();

  /** @internal */
  constructor(host: Omit<ScopeHost, "closing">, subscriptions: Subscriptions) {
    this.#runtime = host.runtime;
    this.#host = { ...host, closing: this.#closing.signal };
    this.#subscriptions = subscriptions;
  }

  /**
   * The scope with exactly these keys, in any order. It exists once something is written to it.
   *
   * @example
   * const ana = annals.scope({ user: "ana" });
   */
  scope(keys: ScopeKeys): Scope {
    return new Scope(this.#host, checked(Keys, keys, "scope"));
  }

  /** The keys of each scope that holds all of `match`. A package's scopes are listed only if `match` names it. */
  async scopes(options: ScopesOptions = {}): Promise<Page<ScopeKeys>> {
    const { match = {}, ...paging } = checked(INPUTS.scopes, options, "options");
    return listScopes(this.#runtime.services.store.log, match, paging);
  }

  /**
   * Erases every scope that holds all of `match`, which may not be empty.
   *
   * @example
   * await annals.forgetScopes({ user: "ana" }); // also { user: "ana", project: "atlas" }
   */
  async forgetScopes(match: ScopeKeys): Promise<Forgotten> {
    const wanted = checked(Keys, match, "match");
    const total = { memories: 0, messages: 0 };
    let damage: AnnalsError | undefined;
    for await (const keys of scopesHolding(this.#runtime.services.store.log, wanted)) {
      // One person's damaged scope must not keep another's from being erased.
      if (keys instanceof AnnalsError) {
        damage ??= keys;
        continue;
      }
      const { memories, messages } = await this.scope(keys).forgetAll();
      total.memories += memories;
      total.messages += messages;
    }
    // An earlier call may have erased their keys, and then failed.
    await this.#runtime.scrubForgottenScopes(wanted).catch(rethrow);
    if (!damage) return total;
    const message = `Every readable scope with these keys is erased, but another may have them. ${damage.message}`;
    throw new AnnalsError(damage.code, message, { cause: damage, details: damage.details });
  }

  /** Resolves when all background work that is due has finished or failed. `coverage` says which. */
  async idle(): Promise<void> {
    await this.#runtime.idle().catch(rethrow);
  }

  /**
   * Runs one read-only statement over the store's tables, which docs/sql.md lists.
   *
   * @example
   * await annals.sql("SELECT type, count(*) AS n FROM receipts WHERE origin = $1 GROUP BY type", ["host"]);
   */
  async sql(query: string, parameters: readonly SqlValue[] = []): Promise<SqlRow[]> {
    return runSql(
      this.#runtime.services,
      checked(INPUTS.query, query, "query"),
      checked(INPUTS.parameters, parameters, "parameters"),
    ).catch(rethrow);
  }

  /** In a browser: whether this tab leads, and whether the browser has promised to keep the store. */
  async status(): Promise<Status> {
    return statusOf(this.#runtime.services).catch(rethrow);
  }

  /** Follows new events in every scope, until the returned function is called. */
  subscribe(listener: Listener): () => void {
    checked(INPUTS.listener, listener, "listener");
    return this.#subscriptions.add(listener, this.#runtime.services.store.log);
  }

  /**
   * Verifies every chain, digest and erasure, and compares the projections with a fresh replay. A
   * scope whose log is damaged takes no writes from then on, until an audit of it passes.
   *
   * @example
   * const { ok, head } = await annals.audit({ head: savedLastTime });
   */
  async audit(options: AuditOptions = {}): Promise<Audit> {
    return audit(this.#runtime, checked(INPUTS.audit, options, "options")).catch(rethrow);
  }

  /** The log as a file of JSON Lines, not encrypted, for `auditLog` and `openLog` to read anywhere. */
  log(options: { scope?: ScopeKeys } = {}): ReadableStream<Uint8Array> {
    return logOf(this.#host, checked(INPUTS.log, options, "options").scope);
  }

  /**
   * The log as one file in the age format. Writes may go on meanwhile.
   *
   * @example
   * await writeFile("memory.age", annals.backup({ passphrase }));
   */
  backup(options: BackupOptions): ReadableStream<Uint8Array> {
    return backup(this.#host, checked(INPUTS.backup, options, "options"));
  }

  /** Verifies a backup whole, then merges it in, each scope all at once. It overwrites nothing. */
  async restore(source: ByteSource, options: RestoreOptions): Promise<RestoreReport> {
    return restore(
      this.#host,
      checked(INPUTS.bytes, source, "source"),
      checked(INPUTS.restore, options, "options"),
    );
  }

  /** Rebuilds each damaged scope from a backup and its own sound events, and keeps the original. */
  async repair(source: ByteSource, options: RepairOptions): Promise<RepairReport> {
    return repair(
      this.#host,
      checked(INPUTS.bytes, source, "source"),
      checked(INPUTS.repair, options, "options"),
    );
  }

  /** Drops every index and table, and builds them again from the log. */
  async rebuild(): Promise<void> {
    await this.#runtime.rebuild().catch(rethrow);
  }

  /** Finishes the writes that were asked for. Background work carries on at the next open. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#runtime.close().finally(() => this.#subscriptions.close());
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal For the parts of Annals that are loaded apart from the engine. */
  static hostOf(annals: Annals): ScopeHost {
    return annals.#host;
  }
}
