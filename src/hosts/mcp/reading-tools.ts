import { z } from "zod";
import { AnnalsError, type Scope } from "../../index.ts";
import { shortfallOf, shownHit, shownMemory } from "./lines.ts";
import { MAX_TOKENS, offsetOf, type PageRequest, pageText, sliceOf } from "./pages.ts";
import { tool } from "./tool.ts";

/** Search by meaning finds something for any query, so a long page is mostly noise. */
const HITS_PER_PAGE = 10;

const READS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true };

const PAGING = {
  maxTokens: z
    .int()
    .min(200)
    .max(MAX_TOKENS)
    .default(1000)
    .describe("The most the result may take."),
  cursor: z.string().optional().describe("From a result that said that more remain."),
};

const recall = tool("recall", {
  title: "Recall",
  description:
    "Searches the user's memories and past conversations, by words and by meaning, best match first. With no query, lists their current memories, newest first. A result with a conversation is a passage of a message, and may be outdated; any other is a memory.",
  annotations: READS,
  input: {
    query: z
      .string()
      .optional()
      .describe('A question or some words. "Quote" a phrase to demand it.'),
    asOf: z
      .string()
      .optional()
      .describe("With a query: what was true then, as YYYY, YYYY-MM or YYYY-MM-DD."),
    ...PAGING,
  },
  async run(scope, { query, asOf, ...request }) {
    if (query?.trim()) return search(scope, query, asOf, request);
    if (asOf !== undefined) throw new AnnalsError("invalid_input", "asOf needs a query.");
    return pageText(
      async (paging) => {
        const page = await scope.list(paging);
        return { ...page, items: page.items.map(shownMemory) };
      },
      request,
      "No memories.",
    );
  },
});

async function search(scope: Scope, query: string, asOf: string | undefined, request: PageRequest) {
  const wanted = offsetOf(request.cursor) + HITS_PER_PAGE + 1;
  const { hits, coverage } = await scope.recall(query, { asOf, limit: wanted });
  return pageText(
    async ({ cursor, limit }) => ({
      ...sliceOf(hits.map(shownHit), { cursor, limit: Math.min(limit, HITS_PER_PAGE) }),
      note: shortfallOf(coverage),
    }),
    request,
    "Nothing found.",
  );
}

const history = tool("history", {
  title: "Show a memory's history",
  description:
    "Shows every version of one memory, oldest first. A retired version is no longer true: retiredAs says whether it was wrong (correction) or changed (update).",
  annotations: READS,
  input: { id: z.string().describe("A memory's id, from recall."), ...PAGING },
  async run(scope, { id, ...request }) {
    const versions = (await scope.history(id)).map(shownMemory);
    return pageText(async (paging) => sliceOf(versions, paging), request, "No versions remain.");
  },
});

const conflicts = tool("conflicts", {
  title: "List contradictions",
  description:
    "Lists pairs of memories that contradict each other, newest first. Ask the user which holds, then call resolve.",
  annotations: READS,
  input: PAGING,
  async run(scope, request) {
    const pairs = (await scope.conflicts()).map((pair) => pair.map(shownMemory));
    return pageText(async (paging) => sliceOf(pairs, paging), request, "No contradictions.");
  },
});

export const READING_TOOLS = [recall, history, conflicts];
