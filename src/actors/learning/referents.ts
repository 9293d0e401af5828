/** Which memory "no, actually…" or "forget that…" means. In doubt, it means none. */
import type { ObservedMessage } from "../../domain/conversation.ts";
import { isLive } from "../../domain/events.ts";
import type { Refusal } from "../../domain/learning/distil.ts";
import { readVerdicts } from "../../domain/learning/replies.ts";
import { claimOf } from "../../domain/learning/verdicts.ts";
import type { Memories, SavedMemory } from "../../domain/memory.ts";
import type { Fact, ForgetRequest, Hearing, Verdict } from "../../domain/ports/learning.ts";
import { endOf, startOf } from "../../domain/time.ts";
import { defined, unique } from "../../domain/values.ts";
import { MAX_SIMILAR, similarMemories } from "../../projections/recall/similar.ts";
import { isStopTerm, termsOf } from "../../projections/text/words.ts";
import type { Workbench } from "./workbench.ts";

export interface Remark {
  readonly bench: Workbench;
  readonly message: ObservedMessage;
  readonly before: readonly ObservedMessage[];
  readonly signal: AbortSignal;
}

export async function memoryToCorrect(remark: Remark, fact: Fact): Promise<string | undefined> {
  const { justSaid, similar } = await candidatesFor(remark, `${fact.text} ${fact.corrects}`, false);
  const candidates = unique([...justSaid, ...similar]).slice(0, MAX_SIMILAR);
  const meant = await judged(remark, fact, candidates, ["update", "contradiction"]);
  return meant.length === 1 ? meant[0]?.id : undefined;
}

export async function memoryToForget(
  remark: Remark,
  { about }: ForgetRequest,
): Promise<{ id: string } | { refusal: Refusal }> {
  const { justSaid, similar } = await candidatesFor(remark, about, true);
  const asked = tellingTerms(about);
  const holding = similar.filter(({ body }) =>
    asked.every((term) => tellingTerms(body.text).includes(term)),
  );
  const exact = holding.filter(({ body }) => tellingTerms(body.text).length === asked.length);

  let meant = justSaid;
  if (asked.length > 0) meant = exact.length === 1 ? exact : holding;
  if (asked.length > 0 && meant.length === 0)
    meant = await judged(remark, { text: about }, similar, ["duplicate"]);
  const [only, ...others] = meant;
  if (!only) return { refusal: "no_match" };
  return others.length === 0 ? { id: only.id } : { refusal: "unclear" };
}

const tellingTerms = (text: string): string[] =>
  unique(termsOf(text).filter((term) => !isStopTerm(term)));

/** The speaker's own memories, of those that there were when they spoke. */
async function candidatesFor({ bench, message, before }: Remark, words: string, withPast: boolean) {
  const { author, at } = message.body;
  const isEligible = (memories: Memories, memory: SavedMemory) => {
    const family = memories.family(memory);
    const isStanding = withPast
      ? family.representative(memory) === memory
      : !family.isRetired(memory);
    const isEarlier = startOf(memory.body.saidAt ?? memory.at) < endOf(at);
    return isStanding && isEarlier && memory.body.author === author;
  };

  const view = await bench.view();
  const previous = before.findLast(({ role, body }) => role === "user" && body.author === author);
  const justSaid = await bench.ask(view, (memories, ledger) =>
    (previous?.key ? ledger.derivedFrom(previous.key) : [])
      .filter((event) => isLive(event, "memory.saved"))
      .map((memory) => memories.family(memory).representative(memory))
      .filter((memory) => isLive(memory, "memory.saved"))
      .filter((memory) => isEligible(memories, memory)),
  );
  const now = bench.services.clock.now().getTime();
  const similar = words.trim()
    ? await similarMemories(bench.projections, view, { text: words, now, isEligible })
    : [];
  return { justSaid, similar: similar.map(({ memory }) => memory) };
}

async function judged(
  { bench, message, signal }: Remark,
  { text, kind = "fact", corrects }: Pick<Fact, "text" | "kind" | "corrects">,
  candidates: readonly SavedMemory[],
  kinds: readonly Verdict["kind"][],
): Promise<SavedMemory[]> {
  if (candidates.length === 0) return [];
  const hearing: Hearing = defined({
    memory: { text, kind, saidAt: message.body.at, isImported: false },
    corrects,
    candidates: candidates.map((memory) => ({ ...claimOf(memory), isOlder: true })),
  });
  const reply = await bench.services.learning.interpreter.judge(hearing, { signal });
  return readVerdicts(reply, candidates.length).flatMap((verdict) =>
    kinds.includes(verdict.kind) ? [candidates[verdict.candidate]!] : [],
  );
}
