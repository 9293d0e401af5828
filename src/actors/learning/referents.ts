/** Which memory "no, actually…" or "forget that…" means. In doubt, it means none. */
import type { ObservedMessage } from "../../domain/conversation.ts";
import { type Event, isLive } from "../../domain/events.ts";
import type { Refusal } from "../../domain/learning/distil.ts";
import { failuresOf, isUnfinished, jobFor } from "../../domain/learning/jobs.ts";
import { readVerdicts } from "../../domain/learning/replies.ts";
import { mayMean } from "../../domain/learning/spoken-erasure.ts";
import { wordsOf } from "../../domain/learning/turns.ts";
import { claimOf } from "../../domain/learning/verdicts.ts";
import type { Ledger } from "../../domain/ledger.ts";
import type { Memories, SavedMemory } from "../../domain/memory.ts";
import type { Fact, ForgetRequest, Hearing, Verdict } from "../../domain/ports/learning.ts";
import { endOf, startOf } from "../../domain/time.ts";
import { defined, unique } from "../../domain/values.ts";
import { MAX_SIMILAR, similarMemories } from "../../projections/recall/similar.ts";
import { tellingTerms } from "./terms.ts";
import type { Workbench } from "./workbench.ts";

export interface Remark {
  readonly bench: Workbench;
  readonly message: ObservedMessage;
  /** The turns before it, even those that no step is shown. */
  readonly earlier: readonly Event[];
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
  const hasFailed = (ledger: Ledger, turn: Event) =>
    isUnfinished(ledger, turn) && failuresOf(ledger, jobFor(turn)?.key ?? "").length > 0;
  if (
    await (
      await remark.bench.view()
    ).ask((ledger) => remark.earlier.some((turn) => hasFailed(ledger, turn)))
  ) {
    throw new Error(
      "It asks to forget something, and a message before it has yet to be distilled.",
    );
  }
  const { justSaid, similar } = await candidatesFor(remark, about, true);
  const asked = tellingTerms(about);
  if (about.trim() && asked.length === 0) return { refusal: "unclear" };
  // Words that the user did not say may come from anywhere, and so reach only what was just said.
  const said = tellingTerms(wordsOf(remark.message));
  const inReach = asked.some((term) => said.includes(term)) ? similar : justSaid;
  const meant = asked.length > 0 ? await described(remark, about, inReach) : justSaid;

  const [only, ...others] = await withoutEarlierVersions(remark.bench, meant);
  if (!only) return { refusal: "no_match" };
  return others.length === 0 ? { id: only.id } : { refusal: "unclear" };
}

/** The one that has just these words, or else those that have them all, or else the judge's pick. */
async function described(
  remark: Remark,
  words: string,
  similar: readonly SavedMemory[],
): Promise<SavedMemory[]> {
  const candidates = similar.filter((memory) => mayMean(words, memory));
  const asked = tellingTerms(words);
  const holding = candidates.filter(({ body }) =>
    asked.every((term) => tellingTerms(body.text).includes(term)),
  );
  const exact = holding.filter(({ body }) => tellingTerms(body.text).length === asked.length);
  if (exact.length === 1) return exact;
  if (holding.length > 0) return holding;
  // Words that say more than a memory does would count as its duplicate, and do not describe it.
  const alike = candidates.filter(({ body }) => asked.length <= tellingTerms(body.text).length + 1);
  return judged(remark, { text: words }, alike.slice(0, MAX_SIMILAR), ["duplicate"]);
}

/** Forgetting a memory takes its earlier versions with it, so they are no rival reading. */
async function withoutEarlierVersions(bench: Workbench, meant: readonly SavedMemory[]) {
  if (meant.length < 2) return meant;
  return bench.ask(await bench.view(), (memories) =>
    meant.filter(({ id }) => {
      const member = memories.find(id);
      const latest = member && memories.family(member).latest(member);
      return latest === member || !meant.some((other) => other.id === latest?.id);
    }),
  );
}

/** The speaker's own memories, of those that there were when they spoke. */
async function candidatesFor(
  { bench, message, earlier }: Remark,
  words: string,
  withPast: boolean,
) {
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
  // An erased turn may have been theirs, so "that" never reaches past one.
  const previous = earlier.findLast(
    (turn) =>
      turn.role === "user" && (!isLive(turn, "message.observed") || turn.body.author === author),
  );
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
  return { justSaid: unique(justSaid), similar: similar.map(({ memory }) => memory) };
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
  const { interpreter } = bench.services.learning;
  await bench.declare("judge", interpreter, [message, ...candidates]);
  const reply = await interpreter.judge(hearing, { signal });
  return readVerdicts(reply, candidates.length).flatMap((verdict) =>
    kinds.includes(verdict.kind) ? [candidates[verdict.candidate]!] : [],
  );
}
