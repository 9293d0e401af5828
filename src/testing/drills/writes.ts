import type { Scope } from "../../index.ts";
import type { Random } from "./random.ts";

/** Each is safe to repeat. An `id` is also a word of its text, and of no other. */
export type Write =
  | { readonly kind: "remember" | "observe"; readonly id: string; readonly text: string }
  | {
      readonly kind: "correct";
      readonly id: string;
      readonly text: string;
      readonly target: string;
    }
  | { readonly kind: "forget"; readonly target: string };

export const CONVERSATION = "drill";

const TOPICS = ["tea", "rowing", "Bergen", "chess", "the cello", "sourdough", "night trains"];

export function statement(random: Random): { id: string; text: string } {
  const id = random.word();
  return { id, text: `Keeps notes on ${random.pick(TOPICS)} under ${id}` };
}

/** Rounds of six: three memories, a message, and a correction and an erasure among those three. */
export const mixedWrites = (random: Random, rounds: number): Write[] =>
  Array.from({ length: rounds }, (): Write[] => {
    const [wrong, secret] = [statement(random), statement(random)];
    return [
      { kind: "remember", ...wrong },
      { kind: "remember", ...secret },
      { kind: "observe", ...statement(random) },
      { kind: "correct", target: wrong.id, ...statement(random) },
      { kind: "remember", ...statement(random) },
      { kind: "forget", target: secret.id },
    ];
  }).flat();

export function perform(scope: Scope, write: Write): Promise<unknown> {
  if (write.kind === "forget") return scope.forget(write.target);
  const { id, text } = write;
  if (write.kind === "correct") return scope.correct(write.target, text, { id });
  if (write.kind === "remember") return scope.remember(text, { id });
  return scope.observe({
    conversation: CONVERSATION,
    messages: [{ id, role: "user", content: text }],
  });
}

export interface Expectation {
  readonly id: string;
  readonly text: string;
  readonly state: "message" | "current" | "retired" | "erased";
}

/** What these writes leave behind, worked out without the engine. */
export function expectationsOf(writes: readonly Write[]): Expectation[] {
  const expected = new Map<string, Expectation>();
  for (const write of writes) {
    if ("target" in write) {
      const state = write.kind === "forget" ? "erased" : "retired";
      expected.set(write.target, { ...expected.get(write.target)!, state });
    }
    if ("id" in write) {
      const { id, text, kind } = write;
      expected.set(id, { id, text, state: kind === "observe" ? "message" : "current" });
    }
  }
  return [...expected.values()];
}
