import type { Turn } from "../../../domain/ports/learning.ts";
import { inFirstPerson } from "./answers.ts";
import { afterCorrectionCue, amended, contrastIn } from "./corrections.ts";
import { isTime } from "./evidence.ts";
import { clausesOf } from "./grammar/clauses.ts";
import { parse } from "./grammar/statement.ts";
import type { Reader } from "./grammar/tagging.ts";
import { hasAny, isNoun, opensWith, type Words } from "./grammar/words.ts";
import { AND_YOU } from "./lexicon/cues.ts";
import { FIRST_PERSON, POSSESSIVES, SPEAKERS_OWN } from "./lexicon/function-words.ts";
import { peopleIn, topicOf } from "./references.ts";

/** Only the end of a long turn is still in the air. */
const TURN_TAIL_CHARACTERS = 400;

/** What the turns before a message lend to it. Each is read only if it is needed. */
export class Background {
  readonly #before: readonly Turn[];
  readonly #author: string | undefined;
  readonly #read: Reader;
  readonly #sentences = new Map<Turn, Words[]>();

  constructor(before: readonly Turn[], author: string | undefined, read: Reader) {
    this.#before = before;
    this.#author = author;
    this.#read = read;
  }

  /** The turn before, if it is short enough to be conversation and not a piece of work. */
  remark(): Words[] {
    const last = this.#before.at(-1);
    const isRemark =
      last &&
      !this.#isOwn(last) &&
      last.text.length <= TURN_TAIL_CHARACTERS &&
      !last.text.includes("\n");
    return isRemark ? this.#sentencesOf(last) : [];
  }

  /** The question that the message replies to, if it is clear which. */
  question(): Words | undefined {
    const last = this.#before.at(-1);
    if (!last || this.#isOwn(last) || !last.text.includes("?")) return undefined;
    const questions = this.#sentencesOf(last).filter((words) => words.at(-1)!.text.includes("?"));
    const open = questions
      .flatMap(clausesOf)
      .filter(
        ({ mood, words }) => mood === "question" && words.length > 2 && !opensWith(words, AND_YOU),
      );
    // Of several, a reply takes up the last, unless a "yes" could be to any of them.
    const isPlain = open.length === 1 || open.at(-1)?.words[0]?.tag !== "AUX";
    return isPlain ? open.at(-1)?.words : undefined;
  }

  /** What the turn before ended on, if its last statement has just one thing to point back at. */
  lastNamed(): Words | undefined {
    const last = this.remark().slice(-1).flatMap(clausesOf).at(-1);
    const statement = last?.mood === "statement" ? parse(last.words) : undefined;
    const topic = statement && topicOf(statement);
    const isSole = statement?.words.every(
      (word) => !isNoun(word) || isTime(word) || topic?.includes(word),
    );
    return topic && isSole && !hasAny(topic, POSSESSIVES) ? topic : undefined;
  }

  /** The clauses of the turn before, last first, as the user would say them. The speaker's own things are left out. */
  clauses(): Words[] {
    return this.remark()
      .flatMap(clausesOf)
      .map(({ words }) => (hasAny(words, SPEAKERS_OWN) ? [] : inFirstPerson(words)))
      .toReversed();
  }

  /** The user's people and pets that the last exchange named. */
  people(): Words[] {
    return this.#lastExchange().flatMap(peopleIn);
  }

  /** What was last said of the user, in the first person, their own words first. */
  statements(): Words[] {
    const corrected = this.#corrected();
    if (corrected) return [corrected];
    return this.#lastExchange()
      .flatMap((words) =>
        clausesOf(/^(?:since|as|because)$/.test(words[0]!.normal) ? words.slice(1) : words),
      )
      .flatMap(({ words, mood }) =>
        mood === "statement" && hasAny(words, FIRST_PERSON) && parse(words) ? [words] : [],
      );
  }

  /** Whether the assistant wrote these very words, as it does when it drafts for the user. */
  echoes(quote: string): boolean {
    const wanted = quote.toLowerCase();
    return this.#before.some(
      ({ role, text }) => role === "assistant" && text.toLowerCase().includes(wanted),
    );
  }

  /** The statement as it stands after the user's last turn, if that only amended it: "I meant 1989". */
  #corrected(): Words | undefined {
    const at = this.#before.findLastIndex((turn) => this.#isOwn(turn));
    if (at < 1 || at < this.#before.length - 2) return undefined;
    const fragment = this.#sentencesOf(this.#before[at]!)
      .flatMap((words) => clausesOf(afterCorrectionCue(words) ?? []))
      .at(-1);
    if (!fragment) return undefined;
    const earlier = new Background(this.#before.slice(0, at), this.#author, this.#read);
    const amendment = amended(contrastIn(fragment.words), earlier.statements());
    return amendment && this.#read(amendment.text)[0];
  }

  #lastExchange(): Words[] {
    const turns = this.#before.slice(-2);
    const own = turns
      .filter((turn) => this.#isOwn(turn))
      .flatMap((turn) => this.#sentencesOf(turn));
    const others = turns
      .filter((turn) => !this.#isOwn(turn))
      .flatMap((turn) => this.#sentencesOf(turn));
    return [
      ...own.toReversed(),
      ...others
        .flatMap(clausesOf)
        .filter(({ words }) => !hasAny(words, FIRST_PERSON))
        .map(({ words }) => inFirstPerson(words)),
    ];
  }

  #isOwn({ role, author }: Turn): boolean {
    return role === "user" && author === this.#author;
  }

  #sentencesOf(turn: Turn): Words[] {
    const sentences =
      this.#sentences.get(turn) ?? this.#read(turn.text.slice(-TURN_TAIL_CHARACTERS));
    this.#sentences.set(turn, sentences);
    return sentences;
  }
}
