import * as Schema from "effect/Schema";
import { Boolean as Flag, Literals, Struct, optional } from "effect/Schema";
import { MAX_TEXTS } from "../../../adapters/remote/protocol.ts";
import { Time } from "../../../domain/events.ts";
import { DEFAULT_LIMITS } from "../../../domain/limits.ts";
import { Name } from "../../../inputs.ts";

const MAX_CANDIDATES = 8;
/** Well over what a profile has room for. */
const MAX_MEMORIES = 64;

const atMost = <Item extends Schema.Top>(length: number, item: Item) =>
  Schema.Array(item).check(Schema.isMaxLength(length));

const Statement = Schema.String.check(Schema.isMaxLength(DEFAULT_LIMITS.memoryBytes));

const claim = {
  text: Statement,
  kind: Name,
  isImported: Flag,
  saidAt: optional(Time),
  occurredAt: optional(Time),
  validFrom: optional(Time),
  validTo: optional(Time),
};

const Index = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0));

export const STATELESS_INPUTS = {
  judge: Struct({
    memory: Struct(claim),
    corrects: optional(Statement),
    candidates: atMost(
      MAX_CANDIDATES,
      Struct({ ...claim, isOlder: Flag, similarity: optional(Schema.Finite) }),
    ),
  }),
  profile: Struct({
    memories: atMost(MAX_MEMORIES, Struct(claim)),
    current: optional(
      atMost(MAX_MEMORIES, Struct({ text: Statement, cites: atMost(MAX_MEMORIES, Index) })),
    ),
  }).check(
    Schema.makeFilter(
      ({ memories, current = [] }) =>
        current.every(({ cites }) => cites.every((index) => index < memories.length)) ||
        "Expected each line of current to cite indexes into memories",
    ),
  ),
  embed: Struct({
    embedder: Name,
    texts: atMost(MAX_TEXTS, Schema.String),
    purpose: optional(Literals(["query", "document"])),
  }),
};
