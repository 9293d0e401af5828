/** The same engine as an Effect service. Every failure is an `AnnalsError`. */
import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Layer from "effect/Layer";
import * as Queue from "effect/Queue";
import * as Stream from "effect/Stream";
import { type AnnalsError, toAnnalsError } from "./domain/errors.ts";
import { openAnnals } from "./index.ts";
import type * as Plain from "./index.ts";

export { AnnalsError } from "./domain/errors.ts";

/** Each method that returns a promise, as one that returns an Effect. */
type Lifted<T> = {
  readonly [
    K in keyof T as T[K] extends (...args: never) => Promise<unknown> ? K : never
  ]: T[K] extends (...args: infer Args) => Promise<infer Result>
    ? (...args: Args) => Effect.Effect<Result, AnnalsError>
    : never;
};

export interface AnnalsScope extends Lifted<Plain.Scope> {
  export(options?: Plain.ExportOptions): Stream.Stream<Uint8Array, AnnalsError>;
}

export interface AnnalsService extends Pick<
  Lifted<Plain.Annals>,
  "scopes" | "forgetScopes" | "idle" | "rebuild" | "audit" | "restore" | "repair" | "sql" | "status"
> {
  /** Keys that are not valid fail the first operation on the scope. */
  scope(keys: Plain.ScopeKeys): AnnalsScope;
  log(options?: { scope?: Plain.ScopeKeys }): Stream.Stream<Uint8Array, AnnalsError>;
  backup(options: Plain.BackupOptions): Stream.Stream<Uint8Array, AnnalsError>;
  /** New events in every scope. */
  readonly events: Stream.Stream<Plain.LogEvent, AnnalsError>;
}

/**
 * @example
 * const program = Effect.gen(function* () {
 *   const annals = yield* Annals;
 *   return yield* annals.scope({ user: "ana" }).remember("Lives in Bergen");
 * });
 * await Effect.runPromise(program.pipe(Effect.provide(Annals.layer({ store: "./memory" }))));
 */
export class Annals extends Context.Service<Annals, AnnalsService>()("annals/Annals") {
  /** Opens the engine, and closes it when the layer is released. */
  static layer(options?: Plain.OpenOptions): Layer.Layer<Annals, AnnalsError> {
    const opened = Effect.acquireRelease(
      attempt(() => openAnnals(options)),
      (annals) => Effect.promise(() => annals.close()),
    );
    return Layer.effect(Annals, Effect.map(opened, serviceOf));
  }
}

const attempt = <A>(run: (signal: AbortSignal) => Promise<A>): Effect.Effect<A, AnnalsError> =>
  Effect.tryPromise({ try: run, catch: (cause) => toAnnalsError(cause) });

const serviceOf = (annals: Plain.Annals): AnnalsService => ({
  scope: (keys) => scopeOf(() => annals.scope(keys)),
  scopes: (options) => attempt(() => annals.scopes(options)),
  forgetScopes: (match) => attempt(() => annals.forgetScopes(match)),
  idle: () => attempt(() => annals.idle()),
  sql: (...args) => attempt(() => annals.sql(...args)),
  status: () => attempt(() => annals.status()),
  rebuild: () => attempt(() => annals.rebuild()),
  audit: (options) => attempt(() => annals.audit(options)),
  log: (options) => bytesOf(() => annals.log(options)),
  backup: (options) => bytesOf(() => annals.backup(options)),
  restore: (source, options) =>
    attempt((signal) => annals.restore(source, interruptible(options, signal))),
  repair: (source, options) =>
    attempt((signal) => annals.repair(source, interruptible(options, signal))),
  events: Stream.callback<Plain.LogEvent, AnnalsError>((queue) =>
    Effect.acquireRelease(
      attempt(async () => annals.subscribe((event) => Queue.offerUnsafe(queue, event))),
      (unsubscribe) => Effect.sync(unsubscribe),
    ),
  ),
});

const scopeOf = (scope: () => Plain.Scope): AnnalsScope => ({
  observe: (...args) => attempt(() => scope().observe(...args)),
  remember: (...args) => attempt(() => scope().remember(...args)),
  correct: (...args) => attempt(() => scope().correct(...args)),
  reinstate: (...args) => attempt(() => scope().reinstate(...args)),
  resolve: (...args) => attempt(() => scope().resolve(...args)),
  conflicts: () => attempt(() => scope().conflicts()),
  get: (...args) => attempt(() => scope().get(...args)),
  history: (...args) => attempt(() => scope().history(...args)),
  list: (...args) => attempt(() => scope().list(...args)),
  timeline: (...args) => attempt(() => scope().timeline(...args)),
  egress: (...args) => attempt(() => scope().egress(...args)),
  activity: (...args) => attempt(() => scope().activity(...args)),
  conversations: (...args) => attempt(() => scope().conversations(...args)),
  conversation: (...args) => attempt(() => scope().conversation(...args)),
  events: (...args) => attempt(() => scope().events(...args)),
  recall: (...args) => attempt(() => scope().recall(...args)),
  context: (...args) => attempt(() => scope().context(...args)),
  outcome: (...args) => attempt(() => scope().outcome(...args)),
  jobs: () => attempt(() => scope().jobs()),
  retry: () => attempt(() => scope().retry()),
  profile: (...args) => attempt(() => scope().profile(...args)),
  idle: () => attempt(() => scope().idle()),
  summarise: (...args) => attempt(() => scope().summarise(...args)),
  entities: () => attempt(() => scope().entities()),
  noteScreen: (...args) => attempt(() => scope().noteScreen(...args)),
  forgetScreens: () => attempt(() => scope().forgetScreens()),
  coverage: () => attempt(() => scope().coverage()),
  forget: (...args) => attempt(() => scope().forget(...args)),
  forgetMessage: (...args) => attempt(() => scope().forgetMessage(...args)),
  forgetConversation: (...args) => attempt(() => scope().forgetConversation(...args)),
  forgetAll: () => attempt(() => scope().forgetAll()),
  replay: (...args) => attempt(() => scope().replay(...args)),
  diff: (...args) => attempt(() => scope().diff(...args)),
  import: (sources, options = {}) =>
    attempt((signal) => scope().import(sources, interruptible(options, signal))),
  export: (options) => bytesOf(() => scope().export(options)),
});

/** Interrupting the Effect cancels the call, as its own signal does. */
const interruptible = <Options extends { signal?: AbortSignal | undefined }>(
  options: Options,
  interrupted: AbortSignal,
): Options => ({
  ...options,
  signal: options.signal ? AbortSignal.any([options.signal, interrupted]) : interrupted,
});

const bytesOf = (open: () => ReadableStream<Uint8Array>): Stream.Stream<Uint8Array, AnnalsError> =>
  Stream.unwrap(
    Effect.map(
      attempt(async () => open()),
      (bytes) =>
        Stream.fromReadableStream({
          evaluate: () => bytes,
          onError: (cause) => toAnnalsError(cause),
        }),
    ),
  );
