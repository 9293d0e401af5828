import type { Subjects } from "../../domain/egress.ts";
import { type Filter, matches } from "../../domain/filter.ts";
import type { Profile } from "../../domain/learning/profile.ts";
import type { Memory } from "../../domain/memory.ts";
import type { ScopeReader } from "../browse/reader.ts";
import { disputeLine, layOut, memoryLine, passageLine, profileLine } from "./context-text.ts";
import type { Entry } from "./context-text.ts";
import type { Hit, MemoryHit } from "./gate.ts";
import { subjectsOf } from "./hits.ts";
import type { TokenCounter } from "./tokens.ts";

/** About the least that a line takes, which bounds how many hits could fit. */
const TOKENS_PER_HIT = 25;
const [MIN_HITS, MAX_HITS] = [10, 200];
const MAX_RIVALS = 3;
/** The profile is there on every turn, so it must leave room for what this turn is about. */
const PROFILE_SHARE = 0.4;

export const hitsToFill = (maxTokens: number): number =>
  Math.min(MIN_HITS + Math.ceil(maxTokens / TOKENS_PER_HIT), MAX_HITS);

interface Candidate extends Entry {
  readonly hits: readonly Hit[];
  /** The memories behind a line of the profile. */
  readonly cites?: readonly string[];
}

export interface Material {
  readonly profile: Profile;
  /** Best first. */
  readonly candidates: readonly Candidate[];
}

/** A disputed memory comes with its rivals, so that a prompt never holds only one side. */
export async function gatherContext(
  reader: ScopeReader,
  hits: readonly Hit[],
  filter: Filter | undefined,
): Promise<Material> {
  const candidates: Candidate[] = [];
  const inDispute = new Set<string>();
  for (const hit of hits) {
    if (hit.type === "passage")
      candidates.push({ section: "passages", line: passageLine(hit), hits: [hit] });
    else if (hit.memory.contradicts.length === 0) {
      candidates.push({ section: "facts", line: memoryLine(hit.memory), hits: [hit] });
    } else if (!inDispute.has(hit.memory.id)) {
      const rivals = await Promise.all(
        hit.memory.contradicts.slice(-MAX_RIVALS).map((id) => reader.get(id, false)),
      );
      const others = rivals.filter(
        (rival): rival is Memory => rival !== undefined && matches(rival, filter),
      );
      const sides = [
        hit,
        ...others.map((memory): MemoryHit => ({ ...hit, text: memory.text, memory })),
      ];
      const fresh = sides.filter(({ memory }) => !inDispute.has(memory.id));
      for (const { memory } of sides) inDispute.add(memory.id);
      candidates.push({
        section: "disputes",
        line: disputeLine(sides.map(({ memory }) => memory)),
        hits: fresh,
      });
    }
  }
  return { profile: await reader.profile(filter), candidates };
}

/** Takes the best entries that fit, each whole or not at all, and lays them out for a prompt. */
export function composeContext(
  { profile, candidates }: Material,
  maxTokens: number,
  countTokens: TokenCounter,
): { text: string; hits: Hit[]; sent: Subjects } {
  const frame = countTokens(layOut([]));
  const chosen: Candidate[] = [];
  let spent = frame;
  const offer = (candidate: Candidate, budget: number): void => {
    const hasHeading = chosen.some(({ section }) => section === candidate.section);
    const cost = hasHeading
      ? countTokens(candidate.line)
      : countTokens(layOut([candidate])) - frame;
    if (spent + cost > budget) return;
    spent += cost;
    chosen.push(candidate);
  };

  // A memory that was recalled is shown once, with its dates, wherever it is first wanted.
  const memoryOf = ({ hits: [hit] }: Candidate) =>
    hit?.type === "memory" ? hit.memory.id : undefined;
  const lines = profile.lines.map(
    ({ text, memories }): Candidate =>
      (memories.length === 1 &&
        candidates.find((candidate) => memoryOf(candidate) === memories[0])) || {
        section: "profile",
        line: profileLine(text),
        hits: [],
        cites: memories,
      },
  );
  const offerAll = (offered: readonly Candidate[], budget: number) => {
    for (const candidate of offered) if (!chosen.includes(candidate)) offer(candidate, budget);
  };
  offerAll(candidates.slice(0, 1), maxTokens);
  offerAll(lines, Math.min(maxTokens, spent + (maxTokens - frame) * PROFILE_SHARE));
  offerAll([...candidates, ...lines], maxTokens);

  const inOrder = () =>
    [...new Set([...candidates, ...lines])].filter((entry) => chosen.includes(entry));
  // A tokenizer may make more of the whole than of its lines.
  while (chosen.length > 0 && countTokens(layOut(inOrder())) > maxTokens) chosen.pop();
  return {
    text: chosen.length > 0 ? layOut(inOrder()) : "",
    hits: inOrder().flatMap(({ hits }) => hits),
    sent: sentIn(inOrder()),
  };
}

function sentIn(shown: readonly Candidate[]): Subjects {
  const { memories, messages } = subjectsOf(shown.flatMap((entry) => entry.hits));
  return { memories: [...memories, ...shown.flatMap(({ cites = [] }) => cites)], messages };
}
