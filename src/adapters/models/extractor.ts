import { Array as List, Literals, String as Text, Struct } from "effect/Schema";
import { KINDS } from "../../domain/learning/kinds.ts";
import type { Extractor, Finding, Model, Utterance } from "../../domain/ports/learning.ts";
import { defined, unique } from "../../domain/values.ts";
import { dayOfSaying } from "../../domain/wording/dates.ts";
import { entitiesIn } from "../../domain/wording/entities.ts";
import { ask, maybe, question } from "./ask.ts";
import { dated, quoteFinder } from "./evidence.ts";
import { shownTurn, identityOf } from "./inputs.ts";

const MAX_TURN_LENGTH = 800;

const TASK = `You keep an assistant's long-term memory of its user. Read "message", which the user wrote on the day "said", and list the facts in it that will still be useful weeks from now. The turns in "before" only explain the message: take no fact from them. Most messages hold no such fact, and then the answer is {"facts":[],"forget":[]}.

Keep: who the user is, their work and projects, likes and dislikes, habits, health and other hard limits, the people, pets and things in their life, notable events and firm plans, standing instructions on how to answer, and anything that they ask you to remember. A fact mentioned on the way to a question counts.
Leave out: questions, one-off requests, hypotheticals, jokes, role-play and fiction, quoted or pasted text, passing moods and states, general knowledge, and anything about a [secret].

Each item of "facts" has:
- quote: the words of the message that state it, copied exactly.
- text: one short statement that stands alone, in the language of the message, with "I" for the user. Name what a pronoun refers to. A fact about someone else keeps them as its subject. Keep negations, and keep words for time as they were said. Add nothing.
- kind: instruction (how to answer), constraint (an allergy or other hard limit), identity, preference, project, relationship, event or fact.
- entities: the names of people, places, organisations and things in the text.
- corrects: null, unless the user says that something said earlier was wrong. Then the wrong statement, or "" if you cannot tell which. A change in their life is not a correction.
- when: the words of the message that date the fact, copied exactly, or null. Habits and birthdays have none.
- occurredAt (an event), validFrom (true since), validTo (true until): YYYY, YYYY-MM or YYYY-MM-DD, no more precise than "when". Otherwise null.

"forget" has an item only when the user asks you to forget or delete something that you know about them. "Never mind" and "don't forget" are not that. Each has:
- quote: the request, copied exactly.
- about: what to forget, or "" for what was just said.`;

// A model writes fields in this order, so it finds its evidence before it makes its claim.
const Reply = Struct({
  facts: List(
    Struct({
      quote: Text,
      text: Text,
      kind: maybe(Literals(KINDS)),
      entities: maybe(List(Text)),
      corrects: maybe(Text),
      when: maybe(Text),
      occurredAt: maybe(Text),
      validFrom: maybe(Text),
      validTo: maybe(Text),
    }),
  ),
  forget: maybe(List(Struct({ quote: Text, about: Text }))),
});

/** Distils facts with a language model. A finding whose quote is not in the message is dropped. */
export function modelExtractor(model: Model): Extractor {
  const whatToKeep = question(TASK, Reply);
  return {
    ...identityOf(model),
    async extract(utterance, options) {
      const input = {
        before: utterance.before.map((turn) => shownTurn(turn, MAX_TURN_LENGTH)),
        author: utterance.author,
        said: dayOfSaying(utterance),
        message: utterance.text,
      };
      return findingsIn(await ask(model, whatToKeep, input, options), utterance);
    },
  };
}

function findingsIn({ facts, forget }: typeof Reply.Type, utterance: Utterance): Finding[] {
  const find = quoteFinder(utterance.text);
  const requests = (forget ?? []).flatMap((request): Finding[] => {
    const quote = find(request.quote);
    return quote ? [{ type: "forget", about: request.about.trim(), quote }] : [];
  });
  const kept = facts.flatMap((fact): Finding[] => {
    const quote = find(fact.quote);
    const text = fact.text.trim();
    if (!quote || !text) return [];
    const claimed = fact.when && find(fact.when) ? fact : undefined;
    const named = (fact.entities ?? []).flatMap((name) => quoteFinder(text)(name) ?? []);
    return [
      {
        type: "fact",
        ...dated({ text, quote, claimed }, utterance),
        quote,
        kind: fact.kind ?? "fact",
        entities: named.length > 0 ? unique(named) : entitiesIn(text),
        ...defined({ corrects: fact.corrects }),
      },
    ];
  });
  return [...requests, ...kept];
}
