/** Refits the ranking's weights without each chat in turn, and scores that chat with them. */
import { memoryStore } from "../../src/adapters/stores/memory.ts";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../../src/adapters/embedders/on-device.ts";
import { streamOf } from "../../src/domain/keys.ts";
import { type Embedder, openAnnals, type Store } from "../../src/index.ts";
import { LogView } from "../../src/projections/log-view.ts";
import { evidenceOf } from "../../src/projections/recall/evidence.ts";
import { DEPTH } from "../../src/projections/recall/hits.ts";
import { parseQuery } from "../../src/projections/recall/query.ts";
import { Ranking } from "../../src/projections/recall/ranking.ts";
import { SIGNALS, WEIGHTS } from "../../src/projections/recall/signals.ts";
import { inFirstPerson, speakersIn } from "../../src/projections/recall/speakers.ts";
import { ScopeProjections } from "../../src/projections/scope-projections.ts";
import { ROW } from "../../src/projections/segments/segment.ts";
import { Encoder } from "../../src/projections/vector/encoder.ts";
import { type Example, fitted, recallOf } from "./fitting.ts";
import { type Chat, readChats } from "./locomo.ts";

interface Question extends Example {
  readonly file: string;
  readonly chat: string;
}

export async function evaluateHoldout(paths: readonly string[]): Promise<void> {
  const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
  const questions: Question[] = [];
  try {
    for (const file of paths) {
      for (const chat of await readChats(file)) {
        const examples = await examplesOf(chat, memoryStore(), embedder);
        questions.push(...examples.map((example) => ({ ...example, file, chat: chat.name })));
      }
    }
  } finally {
    await embedder.close();
  }
  report(questions);
}

export function report(questions: readonly Question[]): void {
  const shipped = SIGNALS.map((name) => WEIGHTS[name]);
  const without = (key: "file" | "chat") => {
    const left = [...new Set(questions.map((question) => question[key]))];
    const fits = new Map(left.map((out) => [out, fitted(questions.filter((q) => q[key] !== out))]));
    return (question: Question) => fits.get(question[key])!;
  };
  const files = [...new Set(questions.map(({ file }) => file))];
  const rowOf = (weightsFor: (question: Question) => readonly number[]) =>
    Object.fromEntries(
      files.map((file) => {
        const found = questions
          .filter((q) => q.file === file)
          .map((q) => recallOf(q, weightsFor(q)));
        const mean = found.reduce((sum, share) => sum + share / found.length, 0);
        return [file.split(/[\\/]/).at(-1), Number((100 * mean).toFixed(1))];
      }),
    );
  console.table({
    "recall@10, as shipped": rowOf(() => shipped),
    "refitted without the chat": rowOf(without("chat")),
    ...(files.length > 1 && { "refitted without the file": rowOf(without("file")) }),
  });
  const refitted = fitted(questions).map((weight) => Number(weight.toFixed(1)));
  console.table(
    Object.fromEntries(
      SIGNALS.map((name, i) => [name, { shipped: shipped[i], refitted: refitted[i] }]),
    ),
  );
}

export async function examplesOf(chat: Chat, store: Store, embedder: Embedder): Promise<Example[]> {
  const keys = { chat: chat.name };
  await using annals = await openAnnals({ store, embedder });
  for (const session of chat.sessions) await annals.scope(keys).observe(session);
  await annals.idle();

  const { lexical, vectors } = new ScopeProjections(streamOf(keys), {
    store,
    encoder: new Encoder(embedder),
    recent: undefined,
    exclusively: undefined,
    declare: async () => true,
    breathe: async () => undefined,
  });
  const snapshot = await lexical.snapshot();
  const view = await LogView.open(store.log, streamOf(keys));
  const examples: Example[] = [];
  for (const { text, evidence: wanted } of chat.questions) {
    const query = parseQuery(text, Date.now());
    const reworded = async () => inFirstPerson(query, speakersIn(query, snapshot));
    const evidence = await evidenceOf(query, snapshot, await vectors?.search(reworded));
    const isTurn = (seq: number) => snapshot.catalog.kinds[seq] === ROW.message;
    const { ranked } = new Ranking(evidence, isTurn).next(DEPTH);
    const events = await view.at(ranked.map(({ seq }) => seq));
    examples.push({
      rows: ranked.map(({ signals }) => SIGNALS.map((name) => signals[name])),
      worth: events.map(
        ({ body }) => Number(wanted.has((body as { id: string }).id)) / wanted.size,
      ),
    });
  }
  return examples;
}
