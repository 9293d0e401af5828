import type { Conversation, Message } from "../../domain/conversation.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import type { Memory } from "../../domain/memory.ts";
import { everyItem } from "./page.ts";
import type { ScopeReader } from "./reader.ts";

const SECTIONS = [
  ["current", "Memories"],
  ["ended", "No longer true"],
  ["retired", "Earlier versions"],
] as const;

/** A scope for a person to read. Whatever a text holds, a Markdown viewer shows it as written. */
export async function* exportMarkdown(
  reader: ScopeReader,
  scope: ScopeKeys,
  exportedAt: string,
): AsyncGenerator<string> {
  const name = Object.entries(scope).map(([key, value]) => `${key}=${value}`);
  yield `# Memory of ${inline(name.join(", "))}\n\nExported ${exportedAt}.\n`;

  for (const [status, title] of SECTIONS) {
    let heading = `\n## ${title}\n\n`;
    for await (const memory of everyItem((paging) => reader.list({ ...paging, status }))) {
      yield heading + memoryItem(memory);
      heading = "";
    }
  }

  let heading = "\n## Conversations\n";
  for await (const { id } of everyItem((paging) => reader.conversations(paging))) {
    const conversation = await reader.conversation(id);
    if (conversation) yield heading + conversationSection(conversation);
    heading = "";
  }
}

function memoryItem(memory: Memory): string {
  const { id, text, kind, author, saidAt, recordedAt, occurredAt, validFrom, validTo } = memory;
  const { retiredAs, supersededBy, contradicts } = memory;
  const notes = [
    kind,
    author && `by ${author}`,
    saidAt ? `said ${saidAt.slice(0, 10)}` : `recorded ${recordedAt.slice(0, 10)}`,
    occurredAt && `happened ${occurredAt}`,
    validFrom && `from ${validFrom}`,
    validTo && `until ${validTo}`,
    retiredAs && (supersededBy ? `${retiredAs}: see ${supersededBy}` : retiredAs),
    contradicts.length > 0 && `contradicts ${contradicts.join(", ")}`,
    `id ${id}`,
  ].filter(Boolean);
  return `- ${escaped(text).join("  \n  ")}  \n  *${inline(notes.join(" · "))}*\n`;
}

const conversationSection = ({ id, title, messages }: Conversation): string =>
  `\n### ${inline(title ?? id)}\n${messages.map(messageBlock).join("")}`;

function messageBlock({ role, author, at, content, attachments = [] }: Message): string {
  const files = attachments.map(
    ({ name, text }) => `\n*Attached: ${inline(name || "a file")}*\n${blockQuote(text)}`,
  );
  return `\n**${inline(author || role)}**, ${at}\n${blockQuote(content)}${files.join("")}`;
}

const blockQuote = (text = ""): string => (text ? `\n> ${escaped(text).join("  \n> ")}\n` : "");

const inline = (text: string): string => escaped(text).join(" ").trim();

/** The text's lines, with no markup and no control characters left in them. */
const escaped = (text: string): string[] =>
  text.split(/\r\n?|[\n\u2028\u2029]/).map((line) =>
    line
      .replaceAll(/[\\`*_[\]<>#|~&$@]/g, "\\$&")
      // Inside a bare address a viewer would show the backslashes, so none is left to be linked.
      .replaceAll(/:(?=\/\/)|(?<=www)\./gi, "\\$&")
      .replace(/^(\s*)([-+=:])/, "$1\\$2")
      .replace(/^(\s*\d+)([.)])(?=\s|$)/, "$1\\$2")
      .replace(/^[ \t]+/, (indent) => "\u00a0".repeat(indent.length))
      .replaceAll(/(?!\t)\p{Cc}/gu, "\ufffd"),
  );
