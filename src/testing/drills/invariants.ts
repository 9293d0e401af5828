/** Each of these resolves to what is wrong, and so to nothing if all is well. */
import type { Annals, Audit, Scope } from "../../index.ts";
import { streamOf } from "../../domain/keys.ts";
import { everyScope } from "./census.ts";
import { CONVERSATION, type Expectation } from "./writes.ts";

const isRecalled = async (scope: Scope, id: string): Promise<boolean> =>
  (await scope.recall(id)).hits.some(({ text }) => text.includes(id));

export async function missingWrites(scope: Scope, expected: readonly Expectation[]) {
  const messages = (await scope.conversation(CONVERSATION))?.messages ?? [];
  const faults: string[] = [];
  for (const { id, text, state } of expected) {
    if (state === "message") {
      const copies = messages.filter(({ content }) => content === text).length;
      if (copies !== 1) faults.push(`message ${id} is there ${copies} times`);
    } else if (state !== "erased") {
      const memory = await scope.get(id);
      if (memory?.text !== text) faults.push(`memory ${id} is missing`);
      else if (state === "current" && memory.status !== state)
        faults.push(`memory ${id} is ${memory.status}`);
    }
  }
  return faults;
}

export async function revivals(scope: Scope, expected: readonly Expectation[]) {
  const faults: string[] = [];
  for (const { id, state } of expected) {
    if (state !== "retired" && state !== "erased") continue;
    const memory = await scope.get(id);
    const isBack = state === "erased" ? memory !== undefined : memory?.status === "current";
    if (isBack || (await isRecalled(scope, id))) faults.push(`${state} memory ${id} is served`);
  }
  return faults;
}

export async function unrecalled(scope: Scope, expected: readonly Expectation[]) {
  const faults: string[] = [];
  for (const { id, state } of expected) {
    if (state === "current" && !(await isRecalled(scope, id))) faults.push(`${id} is not recalled`);
  }
  return faults;
}

export async function unindexed(annals: Annals) {
  const faults: string[] = [];
  for await (const keys of everyScope(annals)) {
    const { lexical, semantic } = await annals.scope(keys).coverage();
    if (!lexical.complete || !semantic.complete)
      faults.push(`stream ${streamOf(keys)} is not fully indexed`);
  }
  return faults;
}

export const auditFaults = ({ problems, unchecked }: Audit): string[] => [
  ...problems.map(({ message }) => message),
  ...unchecked.map((name) => `${name} could not be compared`),
];
