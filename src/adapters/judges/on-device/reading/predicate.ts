import {
  AUXILIARIES,
  FILLERS,
  NEAR_MISSES,
  NEGATORS,
  PAST_AUXILIARIES,
  SUPPOSING_MODALS,
} from "../lexicon/grammar.ts";
import { termOf } from "../lexicon/terms.ts";
import {
  AVERSE,
  BE,
  BECOMING,
  BELIEVING,
  DISLIKING,
  ENDING,
  FOND,
  HAVE,
  INVOLVED,
  LIKE,
  MOVING,
  STARTING,
  SWITCHING,
  WANT,
  WISHING,
} from "../lexicon/verbs.ts";
import { isNumber, type Word } from "./words.ts";

/** `perfect` is "I have read", a tally up to now. `intended` covers wishes, plans and guesses. */
type Tense = "present" | "perfect" | "past" | "intended";

export interface Predicate {
  /** The term of the main verb. "Hate" is "like", negated. */
  readonly verb: string;
  readonly complement: readonly Word[];
  readonly tense: Tense;
  readonly isNegated: boolean;
  /** Whether the words say that this was once otherwise. */
  readonly isChange: boolean;
}

/** Reads the words from a clause's first verb or adverb to its end. */
export function predicateOf(words: readonly Word[]): Predicate {
  const at = words.findIndex((_, i) => isMainVerb(words, i));
  const main = words[at];
  const lead = words.slice(0, at < 0 ? words.length : at);
  const plain: Predicate = {
    verb: main?.term ?? "do",
    complement: main ? words.slice(at + 1) : [],
    tense: tenseOf(lead, main),
    isNegated: lead.some(({ normal }) => NEGATORS.has(normal)),
    isChange: false,
  };
  return main ? unwrap(plain, main) : plain;
}

const isModifier = ({ tag, normal }: Word): boolean =>
  !AUXILIARIES.has(normal) &&
  (tag === "ADV" || NEGATORS.has(normal) || normal === "anymore" || normal === "really");

const isGerund = (word?: Word): boolean => word !== undefined && /.{2}ing$/.test(word.normal);

const isPastForm = ({ normal, lemma, tag }: Word): boolean =>
  /[^e]ed$|^(?:quit|hit)$/.test(normal) ||
  (tag === "VERB" && normal !== lemma && !/(?:s|ing)$/.test(normal));

function isMainVerb(words: readonly Word[], i: number): boolean {
  const word = words[i]!;
  if (isModifier(word)) return false;
  if (!AUXILIARIES.has(word.normal)) return true;
  const next = words.slice(i + 1).find((later) => !isModifier(later));
  if (word.term === BE) return !(next?.tag === "VERB" && isGerund(next));
  if (word.term === HAVE)
    return !(next && (["VERB", "AUX"].includes(next.tag) || isPastForm(next)));
  return word.term === "do" && ["DET", "NOUN", "NUM"].includes(words[i + 1]?.tag ?? "");
}

const isUnrealised = ({ normal }: Word): boolean =>
  normal === "will" || SUPPOSING_MODALS.has(normal) || NEAR_MISSES.has(normal);

function tenseOf(lead: readonly Word[], main: Word | undefined): Tense {
  if (lead.some(isUnrealised)) return "intended";
  if (lead.some(({ normal }) => PAST_AUXILIARIES.has(normal))) return "past";
  if (lead.some(({ term }) => term === HAVE)) return isGerund(main) ? "present" : "perfect";
  return main && (PAST_AUXILIARIES.has(main.normal) || isPastForm(main)) ? "past" : "present";
}

/** Looks through verbs that only frame another: "used to", "stopped", "am going to". */
function unwrap(plain: Predicate, main: Word): Predicate {
  const { verb, complement, tense, isNegated } = plain;
  const [next] = complement;
  const isInfinitive = next?.normal === "to" && ["VERB", "AUX"].includes(complement[1]?.tag ?? "");
  const inner = () => predicateOf(next?.normal === "to" ? complement.slice(1) : complement);
  const hasHappened = !isNegated && (tense === "past" || tense === "perfect");
  const changed = { tense: "present", isChange: true } as const;

  if (main.normal === "used" && next?.normal === "to")
    return { ...inner(), tense: "past", isChange: true };
  if (verb === termOf("manage") && isInfinitive) return { ...inner(), tense, isNegated };
  if (main.normal === "going" && isInfinitive) return { ...inner(), isNegated, tense: "intended" };
  if (WISHING.has(verb) || (BELIEVING.has(verb) && isGerund(main)))
    return { ...plain, verb: WANT, tense: "intended" };
  if (DISLIKING.has(verb)) return { ...plain, verb: LIKE, isNegated: !isNegated };
  if (hasHappened && STARTING.has(verb) && (isGerund(next) || isInfinitive))
    return { ...inner(), ...changed };
  if (hasHappened && ENDING.has(verb)) {
    const ended = isGerund(next) ? inner() : { ...plain, verb: INVOLVED };
    return { ...ended, ...changed, isNegated: true };
  }
  if (hasHappened && verb === "die")
    return { ...plain, ...changed, verb: INVOLVED, isNegated: true };
  const becomes =
    BECOMING.has(verb) || (verb === "get" && next && isPastForm(next) && !isNumber(next));
  if (hasHappened && becomes) return { ...plain, ...changed, verb: BE };
  if (verb === BE) return stateOf(plain);
  // "I am moving to Oslo" has not happened yet.
  const isUnderWay = isGerund(main) && (SWITCHING.has(verb) || MOVING.has(verb));
  return isUnderWay ? { ...plain, tense: "intended" } : plain;
}

/** "Am not a big fan of" is a way of not liking. */
function stateOf(plain: Predicate): Predicate {
  const lead = plain.complement.findIndex((word) => !isModifier(word) && !FILLERS.has(word.normal));
  const isDenied = plain.complement
    .slice(0, lead < 0 ? undefined : lead)
    .some(({ normal }) => NEGATORS.has(normal));
  const isNegated = plain.isNegated !== isDenied;
  const at = plain.complement
    .slice(0, Math.max(lead, 0) + 3)
    .findIndex(({ term }) => FOND.has(term) || AVERSE.has(term));
  const [attitude, link] = [plain.complement[at], plain.complement[at + 1]];
  if (!attitude || (AVERSE.has(attitude.term) && link?.normal !== "of"))
    return { ...plain, isNegated };
  const complement = plain.complement.filter((word, i) => i > at || (i < at && word.tag !== "ADJ"));
  return { ...plain, verb: LIKE, complement, isNegated: isNegated !== AVERSE.has(attitude.term) };
}
