/**
 * Tells a resent turn from one that was said again, where no id does. A repeat that could be
 * either, such as a second "yes", counts as new: holding a turn twice loses nothing.
 */
import type { Role } from "../events.ts";
import { countBelow } from "../values.ts";

export interface IncomingTurn {
  readonly message: { readonly role: Role };
  /** Where equal turns stand in the conversation, in ascending order. */
  readonly places: readonly number[];
  /** Too long to be said twice by chance. */
  readonly isDistinctive: boolean;
}

export interface Said {
  /** Of the conversation's latest turns, oldest first. */
  readonly roles: readonly Role[];
  /** Whether those reach back to its opening. */
  readonly isWhole: boolean;
}

/** Consecutive incoming turns that stand in the conversation in the same order. */
interface Run {
  readonly places: readonly number[];
  /** How often it steps over a user's turn. Stepping over a regenerated answer is no break. */
  readonly breaks: number;
  readonly isDistinctive: boolean;
}

/** For each incoming turn that is resent, its place in the conversation. */
export function align(said: Said, turns: readonly IncomingTurn[]): (number | undefined)[] {
  const pinned = pinnedPlace(said, turns);
  if (pinned === undefined) return alignWindow(said, turns);
  const rest = turns
    .slice(1)
    .map((turn) => ({ ...turn, places: turn.places.filter((place) => place > pinned) }));
  return [pinned, ...alignWindow(said, rest)];
}

/** Some hosts send the opening and the newest question alone, which makes no run to match. */
function pinnedPlace({ isWhole }: Said, turns: readonly IncomingTurn[]): number | undefined {
  const [head, question] = turns;
  const place = head?.places[0];
  if (!head || !question || place === undefined || question.places.includes(place + 1))
    return undefined;
  if (turns.findLastIndex(({ message }) => message.role === "user") !== 1) return undefined;
  const isOpening = isWhole && place === 0;
  // A reply and then a question is also how a sliding window begins.
  const isPinned =
    head.message.role === "user"
      ? isOpening || head.isDistinctive
      : isOpening && head.places.length === 1;
  return isPinned ? place : undefined;
}

function alignWindow(said: Said, turns: readonly IncomingTurn[]): (number | undefined)[] {
  const usersBefore = [0];
  for (const role of said.roles) usersBefore.push(usersBefore.at(-1)! + Number(role === "user"));
  const hasUserBetween = (after: number, before: number) =>
    usersBefore[before]! > usersBefore[after + 1]!;

  const runFrom = (first: number, start: number): Run => {
    const run = { places: [start], breaks: 0, isDistinctive: turns[first]!.isDistinctive };
    for (let index = first + 1; index < turns.length; index++) {
      const { places, isDistinctive } = turns[index]!;
      const last = run.places.at(-1)!;
      const next = firstAfter(places, last);
      if (next === undefined) break;
      run.places.push(next);
      run.breaks += Number(hasUserBetween(last, next));
      run.isDistinctive ||= isDistinctive;
    }
    return run;
  };

  const opensWindow = (run: Run): boolean => {
    const last = run.places.at(-1)!;
    if (last === said.roles.length - 1 && run.breaks === 0) return true;
    // A lone question is resent when its answer is regenerated.
    if (strengthOf(run) < 2) return run.isDistinctive && !hasUserBetween(last, said.roles.length);
    return turns.length > 2 || run.isDistinctive || (said.isWhole && run.places[0] === 0);
  };
  // After a turn that is new, such as a summary or a reworded question, chance is likelier.
  const mayResumeAt = (first: number): boolean =>
    turns.slice(first, first + 2).some(({ isDistinctive }) => isDistinctive);
  const resumesWindow = (run: Run): boolean => strengthOf(run) >= 2;

  const found: (number | undefined)[] = [];
  for (let reached = -1; found.length < turns.length;) {
    const first = found.length;
    const isResent = first === 0 ? opensWindow : resumesWindow;
    const starts = first === 0 || mayResumeAt(first) ? turns[first]!.places : [];
    let best: Run | undefined;
    // Latest first, so that of two equal runs the later wins.
    for (const start of starts.toReversed()) {
      if (start <= reached || (best && strengthOf(best) === turns.length - first)) break;
      const run = runFrom(first, start);
      if (isResent(run) && (!best || strengthOf(run) > strengthOf(best))) best = run;
    }
    for (const place of best?.places ?? [undefined]) found.push(place);
    reached = found.at(-1) ?? reached;
  }
  return found;
}

const strengthOf = ({ places, breaks }: Run): number => places.length - breaks;

const firstAfter = (ascending: readonly number[], limit: number): number | undefined =>
  ascending[countBelow(ascending, limit + 1)];
