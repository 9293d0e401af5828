import { Array as List, Int, String as Text, Struct } from "effect/Schema";
import type { Model, Summariser } from "../../domain/ports/learning.ts";
import { ask, question } from "./ask.ts";
import { identityOf, shownClaim, shownTurn } from "./inputs.ts";

const MAX_TURN_LENGTH = 1000;

const PROFILE_TASK = `You write the short profile that an assistant reads before it answers its user. Merge those of "memories" that are about the same thing into single lines. A memory that you leave out keeps a line of its own, so merge only where nothing is lost. "current", if present, holds the lines that are merged already: keep each as it is, unless another memory belongs in it.

Answer {"lines":[…]}. Each line has:
- cites: the numbers of all the memories that it draws on.
- text: one short sentence in the language of those memories, with "I" for the user. It says all that they say and nothing else: keep every name, number, date and negation, and never soften an allergy, a limit or an instruction. Do not mix topics or people.`;

const CONVERSATION_TASK = `You summarise a conversation, so that an assistant can tell later what it was about. Say what the user wanted, what they said of themselves, what was decided and what was left open. Do not present the assistant's suggestions as the user's views. Leave out greetings, code and anything about a [secret].

Answer {"summary":"…"}: at most three sentences and 60 words, in the language that the user wrote in, or "" if nothing of substance was said.`;

const Profile = Struct({ lines: List(Struct({ cites: List(Int), text: Text })) });
const Summary = Struct({ summary: Text });

/** Writes profile lines and conversation summaries with a language model. */
export function modelSummariser(model: Model): Summariser {
  const whatToMerge = question(PROFILE_TASK, Profile);
  const whatWasSaid = question(CONVERSATION_TASK, Summary);
  return {
    ...identityOf(model),
    async profile(claims, options) {
      if (claims.length === 0) return [];
      const memories = claims.map((claim, number) => ({ number, ...shownClaim(claim) }));
      const merged = options.current?.filter(({ cites }) => cites.length > 1) ?? [];
      const input = { memories, current: merged.length > 0 ? merged : undefined };
      return (await ask(model, whatToMerge, input, options)).lines;
    },
    async conversation({ title, turns }, options) {
      if (turns.length === 0) return "";
      const input = { title, turns: turns.map((turn) => shownTurn(turn, MAX_TURN_LENGTH)) };
      return (await ask(model, whatWasSaid, input, options)).summary.trim();
    },
  };
}
