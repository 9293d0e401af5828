/** From a generated command to an action on named things, and from that to a call of the API. */
import { AnnalsError } from "../../domain/errors.ts";
import type { Scope } from "../../scope.ts";
import type { Command } from "./arbitraries.ts";
import type { Action, ReferenceModel } from "./model.ts";

/** In every text, so that one query proposes them all. */
export const COMMON_WORD = "garden";
/** Each text has a word of its own, by which it can be traced. */
export const TRACER = /item\d+[a-z]/g;

export const copyName = (recordedAt: string): string => `copy of ${recordedAt}`;

export interface Moment {
  /** Digits and then a letter, never used twice. */
  readonly label: string;
  readonly now: Date;
  /** Whether the caller has ever seen this memory's id. */
  readonly knows: (name: string) => boolean;
}

/** A command with nothing to pick from remembers something instead. */
export function actionFor(command: Command, model: ReferenceModel, moment: Moment): Action {
  const said = { name: `id-${moment.label}`, text: `The ${COMMON_WORD} has item${moment.label}.` };
  const fallback = { act: "remember", ...said } as const;
  const newest = <T>(items: readonly T[], pick: number) => items.at(-1 - (pick % items.length));
  const messageAt = (pick: number | undefined) => {
    const message = pick === undefined ? undefined : newest(model.messages, pick);
    return message && { conversation: message.conversation, messageId: message.name };
  };

  if (command.act === "observe") return { ...command, ...said };
  if (command.act === "remember") return { ...fallback, source: messageAt(command.cites) };
  if (command.act === "forgetConversation" || command.act === "forgetAll") return { ...command };
  if (command.act === "forgetMessage") {
    const message = messageAt(command.pick);
    return message ? { act: command.act, ...message } : fallback;
  }

  const names = model.memories
    .map(({ name }) => name)
    .filter((name) => moment.knows(name) && model.hasOneStandingCopy(name));
  const target = newest(names, command.pick);
  if (target === undefined) return fallback;
  const name = copyName(moment.now.toISOString());
  switch (command.act) {
    case "correct":
      return { act: command.act, ...said, target, as: command.as };
    case "reinstate":
      return { act: command.act, name, target };
    case "resolve":
      return { act: command.act, name, target, over: newest(names, command.other) ?? target };
    case "forget":
      return { act: command.act, target, sources: command.sources };
  }
}

/** Every call is safe to repeat. */
export function perform(
  scope: Scope,
  action: Action,
  idOf: (name: string) => string = (name) => name,
): Promise<unknown> {
  switch (action.act) {
    case "observe": {
      const message = { id: action.name, role: "user", content: action.text } as const;
      return scope.observe({ conversation: action.conversation, messages: [message] });
    }
    case "remember":
      return scope.remember(action.text, {
        id: action.name,
        sources: action.source && [action.source],
      });
    case "correct":
      return scope.correct(idOf(action.target), action.text, { id: action.name, as: action.as });
    case "reinstate":
      return scope.reinstate(idOf(action.target));
    case "resolve":
      return scope.resolve(idOf(action.target), idOf(action.over));
    case "forget":
      return scope.forget(idOf(action.target), { sources: action.sources });
    case "forgetMessage":
      return scope.forgetMessage(action.conversation, action.messageId);
    case "forgetConversation":
      return scope.forgetConversation(action.conversation);
    case "forgetAll":
      return scope.forgetAll();
  }
}

const REFUSALS = ["not_found", "forgotten", "already_retired", "id_conflict", "invalid_input"];

/** `done`, or the code of a refusal: random commands often break a rule. Any other failure is thrown. */
export const outcomeOf = (call: Promise<unknown>): Promise<string> =>
  call.then(
    () => "done",
    (error: unknown) => {
      if (error instanceof AnnalsError && REFUSALS.includes(error.code)) return error.code;
      throw error;
    },
  );
