import { findConversation, findMessage } from "../conversation.ts";
import { reachOfErasure, subjectsOf } from "../erasure.ts";
import { AnnalsError } from "../errors.ts";
import { type Event, REF_PATTERN } from "../events.ts";
import { Erasure } from "../head.ts";
import type { ScopeKeys } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { Memories } from "../memory.ts";
import { quoted } from "../text.ts";
import { chunksOf, unique } from "../values.ts";
import { type Circumstances, type Decider, type Decision, nothingToWrite } from "./decision.ts";
import { nameScope } from "./name-scope.ts";
import { unknownMemory } from "./revise.ts";

/** How much was erased. */
export interface Forgotten {
  memories: number;
  messages: number;
}

/** Looking up any target loads its event, so no event names too many. */
const TARGETS_PER_EVENT = 200;

export const forgetMemory =
  (id: string, withSources: boolean, keys: ScopeKeys): Decider<Forgotten> =>
  (ledger, circumstances) => {
    const member = new Memories(ledger, circumstances.now).find(id);
    const damaged = REF_PATTERN.test(id) && subjectsOf(ledger, id).find((event) => event.isDamaged);
    if (!member && damaged) {
      const decision = forget(ledger, [id], circumstances);
      // Without a name, what the scope still holds could be neither listed nor erased by its keys.
      const name = damaged.type === "scope.named" ? [nameScope(keys, circumstances)] : [];
      return { ...decision, events: [...name, ...decision.events] };
    }
    if (!member) throw unknownMemory(id);
    const sources = withSources
      ? [...reachOfErasure(ledger, [member.id])].flatMap(({ type, from = [] }) =>
          type === "memory.saved" ? from : [],
        )
      : [];
    return forget(ledger, unique([member.id, ...sources]), circumstances);
  };

export const forgetMessage =
  (conversation: string, id: string): Decider<Forgotten> =>
  (ledger, circumstances) => {
    const { key, erasedKey } = findMessage(ledger, conversation, id);
    if (erasedKey || ledger.withKey(key).length > 0) return forget(ledger, [key], circumstances);
    throw new AnnalsError(
      "not_found",
      `Conversation ${quoted(conversation)} has no message with the id ${quoted(id)}.`,
    );
  };

export const forgetConversation =
  (id: string): Decider<Forgotten> =>
  (ledger, circumstances) => {
    const { key, erasedKeys } = findConversation(ledger, id);
    if (erasedKeys.length > 0 || ledger.withKey(key).length > 0)
      return forget(ledger, [key], circumstances);
    throw new AnnalsError("not_found", `No conversation in this scope has the id ${quoted(id)}.`);
  };

/** By their keys or ids. `evenIfGone` records the cause of bodies that are lost already. */
export const forgetSubjects =
  (targets: string[], { evenIfGone }: { evenIfGone: boolean }): Decider<Forgotten> =>
  (ledger, circumstances) => {
    const erasure = new Erasure(reachOfErasure(ledger, targets));
    return evenIfGone
      ? recorded(targets, erasure, circumstances)
      : erasing(targets, erasure, circumstances);
  };

/** Forgets a whole scope. It is shown each event in turn, so the log need not fit in memory. */
export class ForgetAll {
  readonly #erasure = new Erasure();
  readonly #targets = new Set<string>();

  see(event: Event): void {
    this.#erasure.add(event);
    // What a conversation holds goes with it, and needs no naming.
    if (event.body || event.isDamaged) this.#targets.add(event.parent ?? event.key ?? event.id);
  }

  decide(circumstances: Circumstances): Decision<Forgotten> {
    return erasing([...this.#targets], this.#erasure, circumstances);
  }
}

const forget = (ledger: Ledger, targets: string[], circumstances: Circumstances) =>
  erasing(targets, new Erasure(reachOfErasure(ledger, targets)), circumstances);

const erasing = (targets: string[], erasure: Erasure, circumstances: Circumstances) =>
  erasure.seqs.length === 0
    ? nothingToWrite(erasure.counts)
    : recorded(targets, erasure, circumstances);

function recorded(
  targets: string[],
  erasure: Erasure,
  { newId }: Circumstances,
): Decision<Forgotten> {
  return {
    events: [...chunksOf(targets, TARGETS_PER_EVENT)].map((named) => ({
      type: "subjects.forgotten",
      id: newId(),
      origin: "host",
      targets: named,
      body: null,
    })),
    erase: () => erasure,
    reply: () => erasure.counts,
  };
}
