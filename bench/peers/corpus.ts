/**
 * A long chat history made of real sentences, with real questions to ask of it and MiniLM vectors
 * for both. It depends only on the text, and a smaller corpus is the start of a larger one.
 */
import { unique } from "../../src/domain/values.ts";
import { withoutSecrets } from "../../src/domain/wording/secrets.ts";
import type { Embedder } from "../../src/index.ts";
import { queryOfWords } from "../../src/projections/recall/query.ts";
import { inFirstPerson } from "../../src/projections/recall/speakers.ts";
import { passagesOf } from "../../src/projections/text/passages.ts";
import { wordsOf } from "../../src/projections/text/words.ts";
import { type Embedded, lookingUp } from "./look-up.ts";
import { type Random, randomFrom } from "./random.ts";
import { readText, type Text } from "./text.ts";
import { digestOf, vectorsOf } from "./vectors.ts";

const QUERIES = 2000;
const SPARE_MESSAGES = 2000;
const LEAST_SENTENCES = QUERIES + 1000;
const MINUTE_MS = 60_000;

export interface Turn {
  readonly conversation: string;
  /** Its place among the turns, as a string. */
  readonly id: string;
  readonly role: "user" | "assistant";
  readonly author: string;
  readonly content: string;
  readonly at: string;
}

/** `text` is the turn as Annals embeds it: its author, then its content. */
export type Message = Turn & Embedded;
export type Query = Embedded;

export interface Corpus {
  /** Differs between any two corpora. */
  readonly key: string;
  readonly messages: readonly Message[];
  /** More messages, in conversations of their own, to write during a measurement. */
  readonly spare: readonly Message[];
  /** Distinct, and none is in a message. */
  readonly queries: readonly Query[];
  /** Knows the vectors of all the above. */
  readonly embedder: Embedder;
}

export async function loadCorpus(size: number, files: readonly string[] = []): Promise<Corpus> {
  const text = await readText(files);
  const { questions, sentences } = setQuestionsAside(text);
  const contents = recombined(sentences, randomFrom(1));

  const spare = await embedded(
    take(turnsOf(contents, text.speakers, "later", 2026), SPARE_MESSAGES),
  );
  const messages = await embedded(take(turnsOf(contents, text.speakers, "c", 2021), size));
  const vectors = await vectorsOf(questions, "query");
  const queries = questions.map((question, index) => ({ text: question, vector: vectors[index]! }));
  return {
    key: digestOf(messages.map((message) => message.text)),
    messages,
    spare,
    queries,
    embedder: lookingUp([...messages, ...spare, ...reworded(queries, text.speakers), ...queries]),
  };
}

/** Annals embeds a query that names a speaker in other words, and here gets the same vector for it. */
function reworded(queries: readonly Query[], speakers: readonly string[]): Query[] {
  const names = speakers.slice(0, 2).flatMap((name) => wordsOf(name));
  return queries.map(({ text, vector }) => {
    const query = queryOfWords(text);
    const named = names.filter((name) => wordsOf(text).includes(name));
    return { text: inFirstPerson(query, new Map(named.map((name) => [name, name]))), vector };
  });
}

/** Questions about the text come first, then those in it. Statements make up any shortfall. */
export function setQuestionsAside(text: Text): { questions: string[]; sentences: string[] } {
  if (text.sentences.length < LEAST_SENTENCES) {
    throw new Error(
      `The text has ${text.sentences.length} distinct sentences, and ${LEAST_SENTENCES} are needed.`,
    );
  }
  const random = randomFrom(2);
  const all = random.shuffled(text.sentences);
  const candidates = [...text.questions, ...all.filter((s) => s.endsWith("?")), ...all];
  const questions = new Set(unique(candidates).filter(isKeptWhole).slice(0, QUERIES));
  return {
    questions: random.shuffled([...questions]),
    sentences: all.filter((sentence) => !questions.has(sentence)),
  };
}

/** Annals embeds such a text as it is, so every contender gets one and the same vector for it. */
const isKeptWhole = (text: string): boolean =>
  passagesOf(text).length === 1 && withoutSecrets(text) === text;

/** Endless distinct texts of one to three sentences. */
export function* recombined(
  sentences: readonly string[],
  random: Random,
): Generator<string, never> {
  const seen = new Set<string>();
  for (;;) {
    const text = Array.from({ length: random.between(1, 3) }, () => random.pick(sentences)).join(
      " ",
    );
    if (seen.has(text) || !isKeptWhole(text)) continue;
    seen.add(text);
    yield text;
  }
}

/** Conversations of 10 to 60 turns, about two a day from the start of a year. */
export function* turnsOf(
  contents: Iterator<string, never>,
  speakers: readonly string[],
  name: string,
  year: number,
): Generator<Turn, never> {
  const random = randomFrom(3);
  let time = Date.UTC(year);
  let count = 0;
  for (let conversation = 0; ; conversation++) {
    const length = random.between(10, 60);
    for (let turn = 0; turn < length; turn++) {
      time += random.between(1, 3) * MINUTE_MS;
      yield {
        conversation: `${name}${conversation}`,
        id: `${count++}`,
        role: turn % 2 === 0 ? "user" : "assistant",
        author: speakers[turn % 2]!,
        content: contents.next().value,
        at: new Date(time).toISOString(),
      };
    }
    time += random.between(60, 1260) * MINUTE_MS;
  }
}

const take = <Item>(items: Iterator<Item, never>, count: number): Item[] =>
  Array.from({ length: count }, () => items.next().value);

async function embedded(turns: readonly Turn[]): Promise<Message[]> {
  const texts = turns.map(({ author, content }) => `${author}: ${content}`);
  const vectors = await vectorsOf(texts, "document");
  return turns.map((turn, index) => ({ ...turn, text: texts[index]!, vector: vectors[index]! }));
}
