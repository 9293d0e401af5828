import { onTestFinished } from "vitest";
import {
  type Annals,
  AnnalsError,
  type OpenOptions,
  openAnnals,
  type Scope,
} from "../../src/index.ts";
import { everyItem } from "../../src/projections/browse/page.ts";
import { withoutLearning } from "../without-learning.ts";

/** Every test of the API opens its engines here, with nothing that needs a model. */
export const openUnmanaged = (options: OpenOptions = {}): Promise<Annals> =>
  openAnnals({ store: ":memory:", embedder: false, ...withoutLearning, ...options });

export async function open(options: OpenOptions = {}) {
  const annals = await openUnmanaged(options);
  onTestFinished(() => annals.close());
  return { annals, ana: annals.scope({ user: "ana" }) };
}

export function clockAt(time: string) {
  let now = new Date(time);
  return { now: () => now, set: (later: string) => void (now = new Date(later)) };
}

export const user = (content: string, fields = {}) =>
  ({ role: "user", content, ...fields }) as const;
export const assistant = (content: string) => ({ role: "assistant", content }) as const;
export const system = (content: string) => ({ role: "system", content }) as const;

export async function refusal(attempt: Promise<unknown> | (() => unknown)): Promise<AnnalsError> {
  try {
    await (typeof attempt === "function" ? attempt() : attempt);
  } catch (error) {
    if (error instanceof AnnalsError) return error;
    throw error;
  }
  throw new Error("Expected a refusal");
}

export async function all<Item>(list: Parameters<typeof everyItem<Item>>[0]): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of everyItem(list)) items.push(item);
  return items;
}

export const memoriesOf = (scope: Scope, status: "current" | "all" = "all") =>
  all((paging) => scope.list({ ...paging, status }));

export const currentTexts = async (scope: Scope) =>
  (await memoriesOf(scope, "current")).map(({ text }) => text).toSorted();

export const contentsOf = async (scope: Scope, conversation = "c") =>
  (await scope.conversation(conversation))?.messages.map(({ content }) => content);

export const eventsOf = (scope: Scope) => all((paging) => scope.events(paging));

export const recalled = async (scope: Scope, ...query: Parameters<Scope["recall"]>) =>
  (await scope.recall(...query)).hits.map(({ text }) => text);

export const exportOf = (scope: Scope, format: "jsonl" | "markdown" = "jsonl") =>
  new Response(scope.export({ format })).text();

export const importText = (scope: Scope, text: string) => scope.import([new Blob([text])]);

export const copyInto = async (to: Scope, from: Scope) => importText(to, await exportOf(from));
