/** Each call of `protocol.ts`, described. One that is missing, or whose result is wrong, does not compile. */
import * as Schema from "effect/Schema";
import { Array as List, Null, NullOr, optional } from "effect/Schema";
import type { Annals, Scope } from "../../../index.ts";
import { INPUTS, Keys, Name, Text } from "../../../inputs.ts";
import type { ENGINE_CALLS, SCOPE_CALLS } from "../protocol.ts";
import { STATELESS_INPUTS } from "../stateless/inputs.ts";
import * as Results from "./results.ts";

const { Forgotten, Memories, Memory, pageOf } = Results;

export interface Description<Result extends Schema.Top | undefined = Schema.Top | undefined> {
  readonly summary: string;
  readonly fields: Schema.Struct.Fields;
  /** Nothing, for a download. */
  readonly result: Result;
  /** Of an upload. */
  readonly progress?: Schema.Top;
}

const call = <Result extends Schema.Top | undefined>(
  summary: string,
  fields: Schema.Struct.Fields,
  result: Result,
  progress?: Schema.Top,
): Description<Result> => ({ summary, fields, result, progress });

const options = (schema: Schema.Top) => ({ options: optional(schema) });
const id = { id: Name };

const scope = {
  activity: call(
    "List writes and jobs' results",
    options(INPUTS.paging),
    pageOf(Results.ActivityEntry),
  ),
  conflicts: call(
    "List pairs of memories that contradict each other",
    {},
    List(Memories.check(Schema.isMinLength(2), Schema.isMaxLength(2))),
  ),
  context: call(
    "Lay out what bears on a turn, for a prompt",
    { query: Text, ...options(INPUTS.context) },
    Results.Context,
  ),
  conversation: call("Get a conversation with its messages", id, NullOr(Results.Conversation)),
  conversations: call(
    "List conversations",
    options(INPUTS.paging),
    pageOf(Results.ConversationInfo),
  ),
  correct: call(
    "Retire a memory in favour of a new one",
    { ...id, text: Text, ...options(INPUTS.correct) },
    Memory,
  ),
  coverage: call("Say how much can be recalled", {}, Results.Coverage),
  diff: call(
    "Say what changed between two points",
    { from: INPUTS.point, to: optional(INPUTS.point) },
    Results.Difference,
  ),
  egress: call(
    "List calls to remote models and servers",
    options(INPUTS.paging),
    pageOf(Results.Egress),
  ),
  entities: call("List the people and things mentioned", {}, List(Results.Entity)),
  events: call("Read the scope's log", options(INPUTS.events), pageOf(Results.LogEvent)),
  export: call("Download the scope", options(INPUTS.export), undefined),
  forget: call("Erase a memory", { ...id, ...options(INPUTS.forget) }, Forgotten),
  forgetAll: call("Erase the scope", {}, Forgotten),
  forgetConversation: call("Erase a conversation and its memories", id, Forgotten),
  forgetMessage: call("Erase a message and its memories", { conversation: Name, ...id }, Forgotten),
  forgetScreens: call("Erase every note of what was on screen", {}, Null),
  get: call("Get a memory", { ...id, ...options(INPUTS.get) }, NullOr(Memory)),
  history: call("List a memory's versions", id, Memories),
  idle: call("Wait for the scope's background work", {}, Null),
  import: call(
    "Import uploaded exports",
    options(INPUTS.import),
    Results.ImportReport,
    Results.ImportProgress,
  ),
  jobs: call("List waiting and failed jobs", {}, Results.Jobs),
  list: call("List memories", options(INPUTS.list), pageOf(Memory)),
  noteScreen: call("Note what is on screen", { screen: INPUTS.screen }, Null),
  observe: call("Keep a conversation's messages", { input: INPUTS.observe }, Results.Observed),
  outcome: call(
    "Wait for what is learned from messages",
    { messageIds: INPUTS.messageIds, ...options(INPUTS.outcome) },
    Results.Outcome,
  ),
  profile: call("Get the profile", options(INPUTS.profile), Results.Profile),
  recall: call(
    "Find memories and passages",
    { query: Text, ...options(INPUTS.recall) },
    Results.Recalled,
  ),
  reinstate: call("Make a retired memory current again", id, Memory),
  remember: call("Save a statement", { text: Text, ...options(INPUTS.remember) }, Memory),
  replay: call("Get the scope as it once stood", { point: optional(INPUTS.point) }, Results.State),
  resolve: call("Settle a contradiction", { keepId: Name, overId: Name }, Memory),
  retry: call("Run failed jobs again", {}, Results.Jobs),
  summarise: call("Summarise a conversation", { conversation: Name }, NullOr(Schema.String)),
  timeline: call("List memories by when they held", options(INPUTS.timeline), Results.Timeline),
} satisfies Record<keyof typeof SCOPE_CALLS, Description>;

const engine = {
  audit: call("Verify the log and its projections", options(INPUTS.audit), Results.Audit),
  backup: call("Download an encrypted backup", { options: INPUTS.backup }, undefined),
  forgetScopes: call("Erase each scope that holds these keys", { match: Keys }, Forgotten),
  idle: call("Wait for all background work", {}, Null),
  log: call("Download the log", options(INPUTS.log), undefined),
  rebuild: call("Rebuild every projection", {}, Null),
  restore: call(
    "Merge in an uploaded backup",
    { options: INPUTS.restore },
    Results.RestoreReport,
    Results.RestoreProgress,
  ),
  scopes: call("List the scopes that hold some keys", options(INPUTS.scopes), pageOf(Results.Keys)),
  status: call("List the store's risky settings", {}, Results.Status),
} satisfies Record<keyof typeof ENGINE_CALLS, Description>;

export const STATELESS_DESCRIPTIONS = {
  judge: call(
    "Judge a memory against at most eight others",
    STATELESS_INPUTS.judge.fields,
    List(Results.Verdict),
  ),
  profile: call(
    "Propose a profile's lines",
    STATELESS_INPUTS.profile.fields,
    List(Results.ProposedLine),
  ),
  embed: call(
    "Embed texts, if the server has the embedder named",
    STATELESS_INPUTS.embed.fields,
    List(List(Schema.Finite)),
  ),
} satisfies Record<keyof typeof STATELESS_INPUTS, Description>;

type OnTheWire<Value> = Value extends void ? null : Value;

/** The descriptions, with `never` for any whose schema does not admit what its method returns. */
type Faithful<Target, Calls extends Record<string, Description>> = {
  [Call in keyof Calls & keyof Target]: Target[Call] extends (
    ...values: never[]
  ) => Promise<infer Value>
    ? [OnTheWire<Value>] extends [NonNullable<Calls[Call]["result"]>["Type"]]
      ? Description
      : never
    : Description<undefined>;
};

export const SCOPE_DESCRIPTIONS: Faithful<Scope, typeof scope> = scope;
export const ENGINE_DESCRIPTIONS: Faithful<Annals, typeof engine> = engine;
