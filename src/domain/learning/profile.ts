/**
 * A consolidation pass lists its lines: memories that speak for themselves, and lines written about
 * several. The profile is the latest pass, read against the memories as they stand now.
 */
import { type Decider, type Draft, nothingToWrite } from "../commands/decision.ts";
import { type EventOf, is, isLive } from "../events.ts";
import { byRank, isUserMade, type Member } from "../family.ts";
import type { Head } from "../head.ts";
import type { Ledger } from "../ledger.ts";
import { Memories, type SavedMemory } from "../memory.ts";
import { unique } from "../values.ts";

export interface Profile {
  /** The lines, as a list. */
  text: string;
  /** Corrections first. Each cites the ids of the memories that it rests on. */
  lines: { text: string; memories: string[] }[];
}

export interface Line {
  /** Of the event that holds its text. */
  readonly id: string;
  readonly text: string;
  readonly cites: readonly SavedMemory[];
}

export const MAX_LINE_LENGTH = 240;
const MAX_MEMORIES = 24;
const MAX_LENGTH = 2000;

/** What a kind of memory is worth on every turn. An event is worth recalling, and not repeating. */
const WORTH: Readonly<Record<string, number>> = {
  constraint: 100,
  instruction: 90,
  identity: 60,
  project: 40,
  relationship: 35,
  preference: 30,
  event: 0,
};
const WORTH_OF_OTHER_KINDS = 20;
const WORTH_OF_CORRECTION = 45;
const WORTH_OF_REPETITION = 8;

/** A host rarely gives a kind, and an allergy must not be crowded out for want of one. */
const HARD_PREFERENCE =
  /\b(?:allerg|intoleran|co?eliac|diabet|vegan|vegetarian|halal|kosher|always\b|never\b|answer|repl(?:y|ies)\b|respon[ds])/i;

export const latestPass = (
  ledger: Ledger,
  { profile }: Head,
): EventOf<"profile.consolidated"> | undefined =>
  profile && ledger.byId(profile.id, "profile.consolidated");

/** The copy that stands for a memory, if that is current and not contested. */
function standing(memories: Memories, member: Member | undefined): SavedMemory | undefined {
  const copy = member?.body && memories.family(member).representative(member);
  if (!copy || !isLive(copy, "memory.saved")) return undefined;
  const { status, contradicts } = memories.view(copy);
  return status === "current" && contradicts.length === 0 ? copy : undefined;
}

export const ownLine = (memory: SavedMemory): Line => {
  const { author, text } = memory.body;
  return {
    id: memory.id,
    text: author === undefined ? text : `${author}: ${text}`,
    cites: [memory],
  };
};

export function linesOf(ledger: Ledger, head: Head, memories: Memories): Line[] {
  const cited = (id: string) => standing(memories, ledger.byId(id, "memory.saved")) ?? [];
  const lines = (latestPass(ledger, head)?.lines ?? []).flatMap((id): Line[] => {
    const written = ledger
      .tagged(id)
      .find((event) => event.id === id && is(event, "profile.written"));
    const from = written?.from ?? [id];
    const cites = from.flatMap(cited);
    // A line gives way to its memories once it loses one, or a copy that may say more takes over.
    const isAsWritten = from.every(
      (cite, index) => cites[index]?.body.text === ledger.byId(cite, "memory.saved")?.body?.text,
    );
    const isWhole = cites.length === from.length && isAsWritten;
    if (!written || !isLive(written, "profile.written") || !isWhole) return cites.map(ownLine);
    return [{ id, text: written.body.text, cites }];
  });
  return [...new Map(lines.map((line) => [line.id, line])).values()];
}

export function viewProfile(lines: readonly Line[], memories: Memories): Profile {
  return {
    text: lines.map(({ text }) => `- ${text.replaceAll(/\s+/g, " ")}`).join("\n"),
    lines: lines.map(({ text, cites }) => ({
      text,
      memories: cites.map((memory) => memories.idOf(memory)),
    })),
  };
}

function worthOf({ body }: Member): number {
  if (!body) return 0;
  const kind = body.kind === "fact" && HARD_PREFERENCE.test(body.text) ? "instruction" : body.kind;
  return Object.hasOwn(WORTH, kind) ? WORTH[kind]! : WORTH_OF_OTHER_KINDS;
}

/** A limit or an instruction, which a line may never lose. */
export const isHard = (memory: Member): boolean => worthOf(memory) >= WORTH["instruction"]!;

/** The memories that the profile has room for, corrections first. */
export function selectForProfile(memories: Memories, candidates: readonly Member[]): SavedMemory[] {
  const rated = unique(candidates.flatMap((member) => standing(memories, member) ?? []))
    .filter(({ body }) => body.text.length <= MAX_LINE_LENGTH)
    .map((memory) => {
      const family = memories.family(memory);
      const copies = family.absorbed(memory);
      const isCorrection = copies.some(isUserMade);
      // "I moved to Bergen" is an event, and takes the place of where the user lived.
      const base = Math.max(...family.versions(memory).map(worthOf));
      const bonus =
        Number(isCorrection) * WORTH_OF_CORRECTION +
        Math.min(copies.length - 1, 3) * WORTH_OF_REPETITION;
      return { memory, isCorrection, worth: base > 0 || isCorrection ? base + bonus : 0 };
    })
    .filter(({ worth }) => worth > 0)
    .toSorted((a, b) => b.worth - a.worth || byRank(b.memory, a.memory));

  let length = 0;
  return rated
    .slice(0, MAX_MEMORIES)
    .filter(({ memory }) => (length += memory.body.text.length) <= MAX_LENGTH)
    .toSorted((a, b) => Number(b.isCorrection) - Number(a.isCorrection))
    .map(({ memory }) => memory);
}

export interface Consolidation {
  readonly summariser: string;
  /** The head that it was worked out at. */
  readonly seen: Head;
  readonly selected: readonly SavedMemory[];
  /** `id` is there for a line that an earlier pass wrote. */
  readonly written: readonly (Omit<Line, "id"> & { readonly id?: string })[];
}

/** Resolves to the pass's id, or to nothing if another came first or its input was erased. */
export const recordConsolidation =
  ({ summariser, seen, selected, written }: Consolidation): Decider<string | undefined> =>
  (_ledger, { head, now, newId }) => {
    if (head.erasure !== seen.erasure || head.profile?.id !== seen.profile?.id)
      return nothingToWrite(undefined);

    const drafts: Draft[] = [];
    const lineIds = new Map<string, string>();
    for (const { id: known, text, cites } of written) {
      const [id, from] = [known ?? newId(), cites.map((memory) => memory.id)];
      if (from.some((cited) => lineIds.has(cited))) continue;
      for (const cited of from) lineIds.set(cited, id);
      if (!known)
        drafts.push({
          type: "profile.written",
          id,
          origin: "engine",
          from,
          body: { text, summariser },
        });
    }
    const pass: Draft = {
      type: "profile.consolidated",
      id: newId(),
      origin: "engine",
      revision: Math.max(now, (head.profile?.revision ?? 0) + 1),
      // However little the summariser proposed, each selected memory is in some line.
      lines: unique(selected.map(({ id }) => lineIds.get(id) ?? id)),
      seen: { seq: seen.seq, hash: seen.hash },
      body: null,
    };
    return { events: [...drafts, pass], reply: () => pass.id };
  };
