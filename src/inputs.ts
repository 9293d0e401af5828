/** Checks what callers pass, before anything is written. */
import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { Array as List, Boolean as Flag, Literals, Struct, optional } from "effect/Schema";
import * as SchemaTransformation from "effect/SchemaTransformation";
import type { AiSdkModel } from "./adapters/models/ai-sdk.ts";
import { AnnalsError } from "./domain/errors.ts";
import { type Metadata, Role, Time } from "./domain/events.ts";
import { DEFAULT_LIMITS } from "./domain/limits.ts";
import type { ByteSource } from "./domain/ports/bytes.ts";
import type { Clock } from "./domain/ports/clock.ts";
import type { Embedder } from "./domain/ports/embedder.ts";
import type { Extractor, Judge, Model, Summariser } from "./domain/ports/learning.ts";
import type { Reranker } from "./domain/ports/reranker.ts";
import type { Store } from "./domain/ports/store.ts";
import { firstIssue } from "./domain/schema-issues.ts";
import { cleanText, quoted } from "./domain/text.ts";
import { isPlainObject } from "./domain/values.ts";
import type { ContextOptions, ImportOptions, OpenOptions, RestoreOptions } from "./options.ts";

const MAX_NAME_LENGTH = 1024;

/** Anything that passes a test, with what to say when it does not. */
export const satisfying = <T>(expected: string, test: (value: unknown) => boolean) =>
  Schema.declare((value): value is T => test(value), { expected });

const callback = <T>() => optional(satisfying<NonNullable<T>>("a function", Predicate.isFunction));

const has = (value: unknown, key: string, test: (member: unknown) => boolean): boolean =>
  Predicate.hasProperty(value, key) && test(value[key]);

const notBlank = Schema.makeFilter(
  (text: string) => text.trim() !== "" || "Expected some text, and it is empty",
);

const AnyText = Schema.String.pipe(
  Schema.decodeTo(
    Schema.String,
    SchemaTransformation.transform({ decode: cleanText, encode: (text) => text }),
  ),
);
export const Text = AnyText.check(notBlank);
/** An id is kept exactly as given: cleaning it could make two ids one. */
export const Name = Schema.String.check(notBlank, Schema.isMaxLength(MAX_NAME_LENGTH));
/** Searched and shown like text, so cleaned like it. */
const Label = Text.check(Schema.isMaxLength(MAX_NAME_LENGTH));
const Count = Schema.Int.check(Schema.isGreaterThan(0));

const AnyMetadata = satisfying<Metadata>("a plain object", isPlainObject);

const TimeZone = Schema.String.check(
  Schema.makeFilter(
    (timeZone: string) =>
      Result.isSuccess(Result.try(() => new Intl.DateTimeFormat("en", { timeZone }))) ||
      'Expected an IANA time zone, such as "Europe/Oslo"',
  ),
);

const SomeKeys = Schema.Record(Schema.String, Name);
export const Keys = SomeKeys.check(
  Schema.makeFilter((keys) => {
    const names = Object.keys(keys);
    return (
      (names.length > 0 && !names.includes("")) ||
      'Expected at least one named key, such as { user: "ana" }'
    );
  }),
);

const Filter = optional(
  Struct({
    kind: optional(Label),
    entity: optional(Label),
    author: optional(Label),
    metadata: optional(AnyMetadata),
  }),
);

const paging = { limit: optional(Count), cursor: optional(Schema.String) };

const labels = {
  id: optional(Name),
  kind: optional(Label),
  author: optional(Label),
  saidAt: optional(Time),
  entities: optional(List(Label)),
  metadata: optional(AnyMetadata),
};

const Message = Struct({
  id: optional(Name),
  role: Role,
  content: AnyText,
  author: optional(Label),
  at: optional(Time),
  attachments: optional(List(Struct({ name: AnyText, text: optional(AnyText) }))),
}).check(
  Schema.makeFilter(
    ({ content, attachments = [] }) =>
      content.trim() !== "" || attachments.length > 0 || "Expected some content, and it is empty",
  ),
);

const Signal = optional(
  satisfying<AbortSignal>("an AbortSignal", (value) => value instanceof AbortSignal),
);
const Position = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0));
const Passphrase = Schema.String.check(Schema.isNonEmpty());
const restoring = {
  passphrase: Passphrase,
  onProgress: callback<RestoreOptions["onProgress"]>(),
  signal: Signal,
  wait: optional(Flag),
};
const auditing = { scope: optional(Keys), head: optional(Schema.String) };

const isRecipient = (value: unknown): boolean =>
  Schema.is(Struct({ destination: optional(Name) }))(value);

const step = <Step>(...methods: string[]) =>
  optional(
    satisfying<false | Step>(
      `false, or { id, ${methods.join(", ")} }`,
      (value) =>
        value === false ||
        (has(value, "id", Schema.is(Name)) &&
          isRecipient(value) &&
          methods.every((name) => has(value, name, Predicate.isFunction))),
    ),
  );

export const INPUTS = {
  open: Struct({
    store: optional(
      satisfying<string | Store>(
        'a folder, an address, ":memory:" or a store adapter',
        (value) =>
          (Predicate.isString(value) && value.trim() !== "") ||
          has(value, "log", Predicate.isObject),
      ),
    ),
    embedder: optional(
      satisfying<false | string | Embedder>(
        "false, a model's name or folder, or { id, dimensions, embed }",
        (value) =>
          value === false ||
          Schema.is(Name)(value) ||
          (has(value, "embed", Predicate.isFunction) &&
            has(value, "id", Schema.is(Name)) &&
            isRecipient(value)),
      ),
    ),
    reranker: optional(
      satisfying<boolean | string | Reranker>(
        "true, false, a model's name or folder, or { id, rerank }",
        (value) =>
          Predicate.isBoolean(value) ||
          Schema.is(Name)(value) ||
          (has(value, "rerank", Predicate.isFunction) &&
            has(value, "id", Schema.is(Name)) &&
            isRecipient(value)),
      ),
    ),
    model: optional(
      satisfying<Model | AiSdkModel>("{ generate }, or an AI SDK language model", (value) =>
        Predicate.hasProperty(value, "generate")
          ? Predicate.isFunction(value.generate) && isRecipient(value)
          : has(value, "doGenerate", Predicate.isFunction) &&
            has(value, "doStream", Predicate.isFunction) &&
            has(value, "specificationVersion", (version) => version !== "v1"),
      ),
    ),
    extractor: step<Extractor>("extract"),
    judge: step<Judge>("judge"),
    summariser: step<Summariser>("profile", "conversation"),
    spokenErasure: optional(Flag),
    recentEvents: optional(Count),
    sweep: optional(Flag),
    onRisk: callback<OpenOptions["onRisk"]>(),
    onDownload: callback<OpenOptions["onDownload"]>(),
    clock: optional(
      satisfying<Clock>("{ now(): Date }", (value) => has(value, "now", Predicate.isFunction)),
    ),
    limits: optional(
      Struct(
        Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((name) => [name, optional(Count)])),
      ),
    ),
  }),
  observe: Struct({
    conversation: Name,
    messages: List(Message),
    title: optional(AnyText),
    timeZone: optional(TimeZone),
    metadata: optional(AnyMetadata),
    learn: optional(Flag),
  }),
  remember: Struct({
    ...labels,
    occurredAt: optional(Time),
    validFrom: optional(Time),
    validTo: optional(Time),
    sources: optional(List(Struct({ conversation: Name, messageId: Name }))),
  }),
  correct: Struct({
    ...labels,
    as: optional(Literals(["correction", "update"])),
    occurredAt: optional(Schema.NullOr(Time)),
    validFrom: optional(Schema.NullOr(Time)),
    validTo: optional(Schema.NullOr(Time)),
  }),
  get: Struct({ latest: optional(Flag) }),
  list: Struct({
    ...paging,
    status: optional(Literals(["current", "ended", "retired", "all"])),
    filter: Filter,
  }),
  paging: Struct(paging),
  timeline: Struct({ ...paging, asOf: optional(Time), until: optional(Time), filter: Filter }),
  recall: Struct({
    limit: optional(Count),
    only: optional(Literals(["memories", "passages"])),
    asOf: optional(Time),
    knownAt: optional(Time),
    filter: Filter,
  }),
  context: Struct({
    maxTokens: optional(Count),
    countTokens: callback<ContextOptions["countTokens"]>(),
    filter: Filter,
    excludeConversation: optional(Name),
    destination: optional(Name),
  }),
  messageIds: List(Name),
  outcome: Struct({ conversation: optional(Name) }),
  profile: Struct({ refresh: optional(Flag) }),
  screen: Struct({
    app: Text,
    title: optional(AnyText),
    url: optional(AnyText),
    at: optional(Time),
  }),
  events: Struct({
    ...paging,
    after: optional(Position),
    type: optional(Name),
    since: optional(Time),
    until: optional(Time),
  }),
  point: Struct({ seq: optional(Position), at: optional(Time) }),
  audit: Struct(auditing),
  log: Struct({ scope: optional(Keys) }),
  backup: Struct({
    passphrase: Passphrase,
    scope: optional(Keys),
    workFactor: optional(Schema.Int.check(Schema.isBetween({ minimum: 10, maximum: 20 }))),
  }),
  restore: Struct(restoring),
  repair: Struct({ ...restoring, acceptLoss: optional(Flag) }),
  logFile: Struct({ passphrase: optional(Passphrase) }),
  auditLogFile: Struct({ ...auditing, passphrase: optional(Passphrase) }),
  bytes: satisfying<ByteSource>(
    "a path, bytes, a Blob or a stream",
    (value) =>
      Predicate.isString(value) ||
      value instanceof Uint8Array ||
      value instanceof Blob ||
      Predicate.hasProperty(value, Symbol.asyncIterator),
  ),
  forget: Struct({ sources: optional(Flag) }),
  sources: satisfying<readonly never[]>("an array of paths, Blobs or streams", Array.isArray),
  import: Struct({
    onProgress: callback<ImportOptions["onProgress"]>(),
    signal: Signal,
    reviveForgotten: optional(Flag),
    sourceUser: optional(Name),
  }),
  export: Struct({ format: optional(Literals(["jsonl", "markdown"])) }),
  scopes: Struct({ ...paging, match: optional(SomeKeys) }),
  query: Schema.String.check(notBlank),
  parameters: List(Schema.Union([Schema.String, Schema.Finite, Flag, Schema.Null])),
  listener: satisfying<() => void>("a function", Predicate.isFunction),
};

/** `subject` names the argument in the error, when the fault is in no field of it. */
export function checked<T>(schema: Schema.Decoder<T>, value: unknown, subject: string): T {
  const result = Schema.decodeUnknownResult(schema)(value, { onExcessProperty: "error" });
  if (Result.isSuccess(result)) return result.success;

  const { problem, path, given } = firstIssue(result.failure, value);
  const field = path
    .map((key) => (typeof key === "number" ? `[${key}]` : `.${String(key)}`))
    .join("")
    .replace(/^\./, "");
  throw new AnnalsError("invalid_input", explain(problem, field || subject, given), {
    details: { field: field || subject },
  });
}

function explain(problem: string, field: string, given: unknown): string {
  if (problem === "Expected no excess property") return `Unknown option ${quoted(field)}.`;
  if (problem === "Missing key" || given === undefined) return `Missing ${field}.`;
  const expected = problem.replace("Expected", "expected").replace(" | undefined", "");
  const isWorthShowing =
    (Predicate.isString(given) && given.trim() !== "") || Predicate.isNumber(given);
  return `Invalid ${field}: ${expected}${isWorthShowing ? `, and got ${quoted(String(given), 40)}` : ""}.`;
}
