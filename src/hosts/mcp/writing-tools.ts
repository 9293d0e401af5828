import { z } from "zod";
import { KINDS } from "../../domain/learning/kinds.ts";
import { quotedLine } from "./lines.ts";
import { tool } from "./tool.ts";

const date = (meaning: string) =>
  z.string().optional().describe(`${meaning}, as YYYY, YYYY-MM or YYYY-MM-DD. Only if known.`);

const STATEMENT = {
  text: z
    .string()
    .describe('One short statement that stands alone, with "I" for the user: "I live in Bergen."'),
  kind: z
    .enum(KINDS)
    .optional()
    .describe("instruction is how to answer; constraint is an allergy or other hard limit."),
  occurredAt: date("When an event happened"),
  validFrom: date("Since when it is true"),
  validTo: date("Until when it is true"),
};

const remember = tool("remember", {
  title: "Remember",
  description:
    "Saves one lasting fact that the user stated about themselves, their preferences or their work. Call it once for each fact. A repeat is merged, and a fact that it outdates moves to its history. To fix a memory that you have recalled, use correct.",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
  input: STATEMENT,
  async run(scope, { text, ...details }) {
    const { id } = await scope.remember(text, details);
    return `Saved as ${quotedLine(id)}.`;
  },
});

const correct = tool("correct", {
  title: "Correct a memory",
  description:
    "Replaces a memory that the user says is wrong or has changed. The old one is no longer recalled as true, and stays in its history.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: {
    id: z.string().describe("The old memory's id, from recall."),
    as: z
      .enum(["correction", "update"])
      .default("correction")
      .describe("correction: it was never true. update: it was true, and then changed."),
    ...STATEMENT,
  },
  async run(scope, { id, text, ...details }) {
    const saved = await scope.correct(id, text, details);
    return `Retired the old memory, and saved the new one as ${quotedLine(saved.id)}.`;
  },
});

const resolve = tool("resolve", {
  title: "Settle a contradiction",
  description:
    "Settles a contradiction between two memories, once the user has said which holds. The other is no longer recalled as true, and stays in the history.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: {
    keep: z.string().describe("The id of the memory that holds."),
    over: z.string().describe("The id of the one that does not."),
  },
  async run(scope, { keep, over }) {
    const { id } = await scope.resolve(keep, over);
    return `Settled. The memory that holds is now ${quotedLine(id)}.`;
  },
});

const forget = tool("forget", {
  title: "Forget",
  description:
    "Erases a memory with its earlier versions, or a message with the memories that came from it. This cannot be undone: use it only when the user asks. Recall again afterwards, since other items may say the same.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  input: {
    id: z.string().describe("The id of a memory or a passage, from recall."),
    conversation: z.string().optional().describe("For a passage only: its conversation."),
    sources: z
      .boolean()
      .default(false)
      .describe("Also erase the messages that a memory came from. They are hidden either way."),
  },
  async run(scope, { id, conversation, sources }) {
    const erased = await (conversation === undefined
      ? scope.forget(id, { sources })
      : scope.forgetMessage(conversation, id));
    return `Erased: ${quotedLine(erased)}`;
  },
});

export const WRITING_TOOLS = [remember, correct, resolve, forget];
