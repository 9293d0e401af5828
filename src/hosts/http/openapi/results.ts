/** What calls resolve to. The compiler holds these to the library's types, in `calls.ts`. */
import * as Schema from "effect/Schema";
import {
  Array as List,
  Boolean as Flag,
  Finite,
  Int,
  Literal,
  Literals,
  String as Text,
  Struct,
} from "effect/Schema";
import { Envelope, Role } from "../../../domain/events.ts";

const maybe = Schema.optional;

const named = <Fields extends Schema.Struct.Fields>(identifier: string, fields: Fields) =>
  Struct(fields).annotate({ identifier });

const Json = Schema.Record(Text, Schema.Unknown);
const Texts = List(Text);
const Source = Struct({ conversation: Text, messageId: Text });
export const Keys = Schema.Record(Text, Text);

export const pageOf = <Item extends Schema.Top>(item: Item) =>
  Struct({ items: List(item), cursor: maybe(Text) });

export const Memory = named("Memory", {
  id: Text,
  text: Text,
  kind: Text,
  author: maybe(Text),
  status: Literals(["current", "ended", "retired"]),
  retiredAs: maybe(Literals(["correction", "update", "duplicate", "withdrawn"])),
  recordedAt: Text,
  saidAt: maybe(Text),
  occurredAt: maybe(Text),
  validFrom: maybe(Text),
  validTo: maybe(Text),
  supersedes: Texts,
  supersededBy: maybe(Text),
  contradicts: Texts,
  entities: Texts,
  sources: List(Source),
  metadata: Json,
  extractor: maybe(Text),
  verdicts: maybe(List(Struct({ kind: Text, other: Text, judge: Text, reason: Text }))),
  screens: maybe(List(Struct({ app: Text, title: maybe(Text), url: maybe(Text), at: Text }))),
});
export const Memories = List(Memory);

export const Timeline = named("Timeline", {
  ...pageOf(Memory).fields,
  months: List(Struct({ month: Text, memories: Int })),
});

export const Observed = named("Observed", { messageIds: Texts, added: Int, unchanged: Int });
export const Forgotten = named("Forgotten", { memories: Int, messages: Int });
export const Entity = named("Entity", { name: Text, memories: Int });

const conversation = { id: Text, title: maybe(Text), startedAt: Text, summary: maybe(Text) };
export const ConversationInfo = named("ConversationInfo", { ...conversation, messageCount: Int });
export const Conversation = named("Conversation", {
  ...conversation,
  messages: List(
    named("Message", {
      id: Text,
      role: Role,
      content: Text,
      at: Text,
      author: maybe(Text),
      attachments: maybe(List(Struct({ name: Text, text: maybe(Text) }))),
      metadata: Json,
    }),
  ),
});

const Progress = named("Progress", {
  indexed: Int,
  total: Int,
  complete: Flag,
  cause: maybe(Literals(["off", "loading", "failed"])),
  reason: maybe(Text),
});
export const Coverage = named("Coverage", {
  lexical: Progress,
  semantic: Progress,
  memories: Progress,
  reranker: maybe(Struct({ cause: Literal("failed"), reason: Text })),
});

const Hit = Schema.Union([
  named("MemoryHit", { type: Literal("memory"), text: Text, score: Finite, memory: Memory }),
  named("PassageHit", {
    type: Literal("passage"),
    text: Text,
    score: Finite,
    ...Source.fields,
    role: Role,
    author: maybe(Text),
    at: Text,
    metadata: Json,
    outdated: Flag,
  }),
]);
export const Recalled = named("Recalled", { hits: List(Hit), coverage: Coverage });
export const Context = named("Context", { text: Text, ...Recalled.fields });

export const Profile = named("Profile", {
  text: Text,
  lines: List(Struct({ text: Text, memories: Texts })),
});

export const Outcome = named("Outcome", {
  saved: Memories,
  retired: Memories,
  erased: Texts,
  declined: List(Struct({ messageId: Text, code: Text, reason: Text })),
  failed: List(Struct({ messageId: Text, job: Text, reason: Text })),
});

export const Jobs = named("Jobs", {
  pending: Int,
  failed: List(
    Struct({
      job: Text,
      by: Text,
      reason: Text,
      at: Text,
      times: Int,
      conversation: maybe(Text),
      messageId: maybe(Text),
      memoryId: maybe(Text),
    }),
  ),
  reason: maybe(Text),
});

export const ActivityEntry = named("ActivityEntry", {
  seq: Int,
  at: Text,
  type: Text,
  origin: Text,
  erased: Flag,
  job: maybe(Text),
  outcome: maybe(Text),
  link: maybe(Text),
  text: maybe(Text),
  memoryId: maybe(Text),
});

export const Egress = named("Egress", {
  seq: Int,
  at: Text,
  purpose: Text,
  destination: Text,
  memories: Texts,
  messages: List(Source),
  forgotten: Int,
  records: maybe(List(Schema.Struct({ package: Text, space: Text, id: Text }))),
});

export const LogEvent = named("LogEvent", {
  ...Envelope.fields,
  scope: Keys,
  seq: Int,
  body: Schema.Unknown,
  isDamaged: maybe(Literal(true)),
});

export const State = named("State", {
  memories: Memories,
  forgotten: Int,
  conversations: List(ConversationInfo),
  profile: Profile,
  records: maybe(List(Schema.Unknown)),
  operations: maybe(List(Schema.Unknown)),
});

export const Difference = named("Difference", {
  added: Memories,
  removed: Memories,
  changed: List(Struct({ before: Memory, after: Memory })),
  messages: Int,
});

const Problem = named("Problem", {
  code: Text,
  message: Text,
  seq: maybe(Int),
  eventId: maybe(Text),
  stream: maybe(Text),
  scope: maybe(Keys),
});

export const Audit = named("Audit", {
  ok: Flag,
  events: Int,
  head: Text,
  problems: List(Problem),
  unchecked: Texts,
});

const added = { conversations: Int, messages: Int, memories: Int };
const merged = { ...added, unchanged: Int, forgotten: Int, erased: Forgotten };

export const ImportProgress = named("ImportProgress", {
  stage: Literals(["checking", "writing"]),
  bytes: Int,
  totalBytes: maybe(Int),
  ...added,
});
export const ImportReport = named("ImportReport", {
  ...merged,
  empty: Int,
  offBranch: Int,
  skipped: Texts,
  problems: List(Struct({ code: Text, message: Text, file: maybe(Text) })),
});

export const RestoreProgress = named("RestoreProgress", {
  stage: Literals(["verifying", "merging", "indexing"]),
  events: Int,
  totalEvents: maybe(Int),
});
export const RestoreReport = named("RestoreReport", {
  scopes: Int,
  events: Int,
  ...merged,
  problems: List(Problem),
});

export const Status = named("Status", { risks: maybe(Texts) });
export const Change = named("Change", { scope: Keys, type: Text });

export const Verdict = named("Verdict", {
  candidate: Int,
  kind: Literals(["duplicate", "update", "contradiction", "unrelated"]),
  reason: Text,
});
export const ProposedLine = named("ProposedLine", { text: Text, cites: List(Int) });

export const Failure = named("Failure", {
  error: Struct({ code: Text, message: Text, details: Json }),
});
