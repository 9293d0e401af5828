import type { Fact, Finding } from "../../../domain/ports/learning.ts";
import { completedAnswer, topicAskedAbout } from "./answers.ts";
import type { Background } from "./background.ts";
import {
  afterCorrectionCue,
  amended,
  contrastIn,
  correctsFigure,
  type Contrast,
} from "./corrections.ts";
import { isDurable } from "./durability.ts";
import { asserted, embeddedIn } from "./grammar/assertion.ts";
import { clausesOf, type Clause } from "./grammar/clauses.ts";
import { parse, type Statement } from "./grammar/statement.ts";
import { isEnglish, type Reader } from "./grammar/tagging.ts";
import { SECRET } from "./grammar/tokens.ts";
import {
  asSentence,
  hasAny,
  hasPhrase,
  quoteOf,
  textOf,
  type Word,
  type Words,
} from "./grammar/words.ts";
import { kindOf } from "./kinds.ts";
import { isSpecific } from "./evidence.ts";
import { ASIDES } from "./lexicon/cues.ts";
import { ANAPHORS, LISTENER } from "./lexicon/function-words.ts";

import { presupposedBy } from "./presupposed.ts";
import { peopleIn, standingAlone, topicOf, topicOfRemark } from "./references.ts";
import { namesWork, type Register } from "./register.ts";
import { standingInstruction, toForget, toRemember } from "./requests.ts";
import { shortened } from "./shortening.ts";
import { restated, withTally } from "./tallies.ts";

/** How far back a pronoun is taken to reach. */
const CLAUSES_IN_MIND = 4;

export interface Message {
  readonly register: Register;
  readonly text: string;
  readonly sentences: readonly Words[];
}

/** One pass through a message, carrying forward what earlier clauses explain about later ones. */
export class Reading {
  readonly #message: Message;
  readonly #background: Background;
  readonly #read: Reader;
  readonly #findings: Finding[] = [];
  readonly #people: Words[] = [];
  readonly #clauses: Words[] = [];
  readonly #stated = new Map<Words, Fact>();
  #topic: Words | undefined;
  #askedAbout: Words | undefined;
  #passedOver: Clause | undefined;
  /** What the clause just before, in this sentence, was kept as. */
  #justKept: Statement | undefined;
  #register: Register;
  #isInAside = false;
  #isCorrecting = false;
  #mustRemember = false;

  constructor(message: Message, background: Background, read: Reader) {
    this.#message = message;
    this.#background = background;
    this.#read = read;
    this.#register = message.register;
  }

  findings(): Finding[] {
    this.#readShortAnswer();
    for (const sentence of this.#message.sentences) this.#readSentence(sentence);
    // "Remember that", with nothing after it, speaks of what came before.
    if (this.#mustRemember && this.#passedOver) this.#readClause(this.#passedOver);
    return this.#findings;
  }

  #readShortAnswer(): void {
    const [reply] = this.#message.sentences;
    const question = reply && this.#background.question();
    if (!question) {
      if (reply && this.#register === "personal") this.#topic = this.#background.lastNamed();
      return;
    }
    this.#topic = this.#askedAbout = topicAskedAbout(question);
    const answer = completedAnswer(question, reply);
    const earlier = () => this.#background.clauses().slice(0, CLAUSES_IN_MIND);
    if (answer) this.#keepImplied(answer, reply, undefined, earlier);
  }

  #readSentence(sentence: Words): void {
    this.#justKept = undefined;
    if (!isEnglish(sentence)) {
      // Its grammar cannot be read, so what is dictated is kept as it stands.
      const dictated = toRemember(sentence);
      if (dictated?.length) this.#keep(dictated, "fact", dictated);
      return;
    }
    const corrected = afterCorrectionCue(sentence);
    if (corrected) this.#isCorrecting = true;
    // An aside steps out of the task, and runs on for a sentence.
    const isAside = (this.#isInAside || hasPhrase(sentence, ASIDES)) && !namesWork(sentence);
    this.#isInAside =
      isAside && hasPhrase(sentence, ASIDES) && !sentence.at(-1)!.text.includes("?");
    this.#register = isAside ? "personal" : this.#message.register;
    const body = corrected ?? sentence;
    if (body.length === 0) return;

    const clauses = clausesOf(body);
    const isAllCommands = clauses.slice(1).every(({ mood }) => mood === "command");
    if (isAllCommands && this.#readInstruction(body)) return;

    const isAsked = sentence.at(-1)!.text.includes("?");
    const ending = isAsked && clauses.length === 1 ? sentence.slice(-1) : [];
    let isDictating = false;
    for (const clause of clauses) {
      // "Remember that A and B" asks for both.
      if (isDictating && clause.link === "and" && clause.mood === "statement")
        this.#mustRemember = true;
      if (this.#readRequest([...clause.words, ...ending], clauses.length === 1))
        isDictating = toRemember(clause.words) !== undefined;
      else this.#readClause(clause);
    }
    // A cue that stands alone speaks of the next sentence.
    if (clauses.length > 0) this.#isCorrecting = false;
  }

  #readRequest(words: Words, isAlone: boolean): boolean {
    const about = toForget(words, isAlone && this.#message.sentences.length === 1);
    if (about !== undefined) {
      this.#findings.push({ type: "forget", about, quote: quoteOf(words, this.#message.text) });
      return true;
    }
    const content = toRemember(words);
    if (content) {
      // "Remember to…" is about the task at hand, unless what follows is a standing instruction.
      const isReminder = content[0]?.normal === "to";
      if (this.#readInstruction(isReminder ? content.slice(1) : content, isReminder) || isReminder)
        return true;
      this.#mustRemember = true;
      if (content.length > 0)
        this.#readClause({ words: content, mood: "statement", link: undefined });
      return true;
    }
    return this.#readInstruction(words);
  }

  #readInstruction(words: Words, isReminder = false): boolean {
    const instruction = standingInstruction(words, isReminder);
    if (!instruction) return false;
    this.#mustRemember = false;
    this.#keep(instruction, "instruction", instruction);
    return true;
  }

  #readClause(clause: Clause): void {
    const total = this.#justKept && restated(clause.words);
    // A running total of something that was kept is as much about the user's life.
    if (total) this.#register = "personal";
    else if (this.#readTally(clause)) return;
    this.#justKept = undefined;
    const { mood } = clause;
    const words = total ?? clause.words;
    const contrast = contrastIn(words);
    const isAmendment =
      mood === "statement" &&
      (this.#isCorrecting || contrast.wrong) &&
      this.#amend(contrast, words);
    const isKept = isAmendment || (mood === "statement" && this.#readStatement(contrast, words));
    if (!isKept) this.#readPresupposed(words);
    if (!isKept && words.some(isSpecific)) this.#topic = topicOfRemark(words);
    this.#passedOver = !isKept && mood === "statement" && parse(words) ? clause : undefined;
    this.#people.push(...peopleIn(words));
    this.#clauses.push(words);
  }

  #readTally({ words, mood, link }: Clause): boolean {
    const before = this.#justKept;
    if (!before || mood !== "statement" || link === "but") return false;
    const [whole, fact] = [withTally(before, words), this.#stated.get(before.words)];
    if (!whole || !fact || textOf(whole).includes(SECRET)) return false;
    this.#findings.splice(this.#findings.indexOf(fact), 1);
    this.#stated.delete(before.words);
    const longer = this.#keep(
      whole,
      kindOf(before),
      whole.filter((word) => this.#isHere(word)),
      fact.corrects,
    );
    if (longer) this.#stated.set(whole, longer);
    return true;
  }

  /** Whether a word stands in this message, and was not borrowed from a turn before. */
  #isHere(word: Word): boolean {
    return this.#message.sentences.some((sentence) => sentence.includes(word));
  }

  #readPresupposed(words: Words): void {
    const found = this.#findings.length;
    for (const clause of this.#register === "personal" ? embeddedIn(words) : []) {
      if (this.#findings.length === found) this.#keepImplied(textOf(clause), words);
    }
    for (const fact of presupposedBy(words, this.#register)) this.#keepImplied(fact, words);
  }

  #readStatement({ right, wrong }: Contrast, source: Words): boolean {
    const parsed = parse(asserted(right));
    const people =
      this.#people.length > 0 || !hasAny(right, ANAPHORS)
        ? this.#people
        : this.#background.people();
    const earlier =
      this.#register === "personal"
        ? () =>
            [...this.#clauses.toReversed(), ...this.#background.clauses()].slice(0, CLAUSES_IN_MIND)
        : undefined;
    const mentions = {
      people,
      earlier,
      topic: this.#topic,
      isAnswer: this.#topic === this.#askedAbout,
    };
    const whole = parsed && standingAlone(parsed, mentions);
    const mayShorten =
      parsed &&
      !this.#mustRemember &&
      this.#register !== "task" &&
      (!whole || hasAny(whole.words, LISTENER));
    const start = mayShorten ? shortened(parsed) : undefined;
    const statement = start ? standingAlone(start, mentions) : whole;
    const corrects = wrong ? textOf(wrong) : this.#isCorrecting ? "" : undefined;
    const isKept =
      statement !== undefined &&
      (isDurable(statement, this.#register) ||
        (wrong !== undefined && correctsFigure(statement))) &&
      !this.#background.echoes(textOf(source));
    if (isKept) [this.#topic, this.#justKept] = [topicOf(statement), statement];
    if (isKept) this.#keepStatement(statement, source, corrects);
    else if (this.#mustRemember)
      this.#keep(
        statement?.words ?? right,
        statement ? kindOf(statement) : "fact",
        source,
        corrects,
      );
    const wasAsked = this.#mustRemember;
    this.#mustRemember = false;
    return isKept || wasAsked;
  }

  #amend(contrast: Contrast, source: Words): boolean {
    const earlier = [...[...this.#stated.keys()].toReversed(), ...this.#background.statements()];
    const amendment = amended(contrast, earlier);
    if (!amendment) return false;
    const slip = this.#stated.get(amendment.amends);
    if (slip) this.#findings.splice(this.#findings.indexOf(slip), 1);
    this.#stated.delete(amendment.amends);
    this.#keepImplied(amendment.text, source, slip ? undefined : asSentence(amendment.amends));
    return true;
  }

  /** Keeps a statement that was put together here, if it would have been kept when said outright. */
  #keepImplied(text: string, source: Words, corrects?: string, earlier?: () => Words[]): void {
    const parsed = parse(this.#read(text)[0] ?? []);
    const whole = parsed && standingAlone(parsed, { people: [], earlier });
    const start = parsed && !whole && this.#register === "personal" ? shortened(parsed) : undefined;
    const statement = start ? standingAlone(start, { people: [] }) : whole;
    if (statement && isDurable(statement, this.#register))
      this.#keepStatement(statement, source, corrects);
  }

  #keepStatement(statement: Statement, source: Words, corrects: string | undefined): void {
    const fact = this.#keep(statement.words, kindOf(statement), source, corrects);
    if (fact) this.#stated.set(statement.words, fact);
  }

  #keep(words: Words, kind: string, source: Words, corrects?: string): Fact | undefined {
    const text = asSentence(words);
    const isKnown = this.#findings.some(
      (finding) => finding.type === "fact" && finding.text === text,
    );
    if (isKnown || text.includes(SECRET)) return undefined;
    const quote = quoteOf(source, this.#message.text);
    const fact: Fact = {
      type: "fact",
      text,
      kind,
      quote,
      ...(corrects !== undefined && { corrects }),
    };
    this.#findings.push(fact);
    return fact;
  }
}
