import type { Subjects } from "../../domain/egress.ts";
import type { Event } from "../../domain/events.ts";
import { chunksOf } from "../../domain/values.ts";
import type { IsAllowed } from "../best.ts";
import type { LogView } from "../log-view.ts";
import type { Evidence } from "./evidence.ts";
import { type Conditions, Gate, type Hit } from "./gate.ts";
import { type Query, spelledOut } from "./query.ts";
import { Ranking } from "./ranking.ts";
import { scoreOf } from "./signals.ts";
import { snippetOf } from "./snippet.ts";
import type { Variety } from "./variety.ts";

/** How many rows each kind of evidence proposes at first. More are asked for if the gate says no. */
export const DEPTH = 64;
const MAX_BATCH = 256;

interface Weighed {
  readonly seq: number;
  readonly weight: number;
}

export interface Found extends Weighed {
  readonly hit: Hit;
}

/** Turns ranked rows into hits, by what one view of the log says of them. */
export class Finder {
  readonly #view: LogView;
  readonly #conditions: Conditions;
  readonly #evidence: Evidence;

  constructor(view: LogView, conditions: Conditions, evidence: Evidence) {
    this.#view = view;
    this.#conditions = conditions;
    this.#evidence = evidence;
  }

  /** Best first. `variety` is for a search of both memories and passages. */
  async find(isAllowed: IsAllowed, limit: number, variety?: Variety): Promise<Found[]> {
    const ranking = new Ranking(this.#evidence, isAllowed);
    const found: Found[] = [];
    for (let depth = Math.max(DEPTH, 2 * limit); ; depth *= 8) {
      const { ranked, isExhaustive } = ranking.next(depth);
      found.push(...(await this.admit(ranked, limit - found.length, variety)));
      if (found.length === limit || isExhaustive) break;
    }
    return found.toSorted((a, b) => b.weight - a.weight);
  }

  /** The best `limit` of these rows that pass the gate. They are given best first. */
  async admit(ranked: readonly Weighed[], limit: number, variety?: Variety): Promise<Found[]> {
    const best: Found[] = [];
    // A discount only lowers a row, so none can rise above its own weight.
    const couldEnter = ({ weight }: Weighed) => weight > (best[limit - 1]?.weight ?? -Infinity);
    for (const batch of chunksOf(ranked, Math.min(limit + 2, MAX_BATCH))) {
      const hopefuls = batch.filter(couldEnter);
      if (hopefuls.length === 0) break;
      for (const found of await this.#throughGate(hopefuls)) {
        const weight = found.weight - (variety?.discountOf(found.hit) ?? 0);
        const place = best.findLastIndex((other) => other.weight >= weight) + 1;
        best.splice(place, 0, { ...found, weight });
      }
    }
    return best.slice(0, limit).map((found) => this.#asShown(found));
  }

  async #throughGate(rows: readonly Weighed[]): Promise<Found[]> {
    const weights = new Map(rows.map(({ seq, weight }) => [seq, weight]));
    const events = await this.#view.at([...weights.keys()]);
    // Loaded ahead, or the gate would do all its work twice to find that it needs them.
    await this.#view.ask((ledger) => events.flatMap(tagsAsked).map((tag) => ledger.tagged(tag)));
    return this.#view.ask((ledger) => {
      const gate = new Gate(ledger, this.#conditions);
      return events.flatMap((event) => {
        const weight = weights.get(event.seq)!;
        const hit = gate.admit(event, scoreOf(weight));
        const isFound = hit && holdsPhrases(hit.text, this.#evidence.query);
        return isFound ? [{ seq: event.seq, weight, hit }] : [];
      });
    });
  }

  #asShown({ seq, weight, hit }: Found): Found {
    const { query, similarities } = this.#evidence;
    const isNear = (similarities?.cosineOf(seq) ?? 0) > 0;
    const nearest = isNear ? similarities?.passageOf(seq) : undefined;
    const text = hit.type === "memory" ? hit.text : snippetOf(hit.text, query, nearest);
    return { seq, weight, hit: { ...hit, text, score: scoreOf(weight) } };
  }
}

const tagsAsked = ({ type, id, key, answers }: Event): string[] =>
  [key, answers, type === "memory.saved" ? id : undefined].filter((tag) => tag !== undefined);

function holdsPhrases(text: string, { phrases }: Query): boolean {
  if (phrases.length === 0) return true;
  const words = spelledOut(text);
  return phrases.every((phrase) => words.includes(phrase));
}

export const subjectsOf = (hits: readonly Hit[]): Subjects => ({
  memories: hits.flatMap((hit) => (hit.type === "memory" ? [hit.memory.id] : [])),
  messages: hits.filter((hit) => hit.type === "passage"),
});
