import type { ImportedMessage } from "../../../domain/ports/importer.ts";
import { type JsonObject, objectsIn, textOf } from "../json/values.ts";

const roles = new Map<unknown, ImportedMessage["role"]>([
  ["human", "user"],
  ["assistant", "assistant"],
]);

/** The rest is reasoning, tool traffic or text that the product injected. */
const visibleBlocks = new Set<unknown>(["text", "voice_note"]);

export const roleOf = (message: JsonObject): ImportedMessage["role"] | undefined =>
  roles.get(textOf(message.sender).trim().toLowerCase());

/** What a message shows and attaches, or `undefined` if none of that is text. */
export function bodyOf(
  message: JsonObject,
): Pick<ImportedMessage, "content" | "attachments"> | undefined {
  const content = contentOf(message);
  const attachments = attachmentsOf(message);
  if (!content && !attachments.some(({ text }) => text)) return undefined;
  return attachments.length > 0 ? { content, attachments } : { content };
}

// Beside blocks, the flat text has reasoning and placeholders mixed in.
function contentOf(message: JsonObject): string {
  const blocks = objectsIn(message.content);
  if (blocks.length === 0) return textOf(message.text) || textOf(message.content);
  return blocks
    .filter(({ type }) => visibleBlocks.has(type))
    .map(({ text }) => textOf(text))
    .filter(Boolean)
    .join("\n\n");
}

function attachmentsOf(message: JsonObject): NonNullable<ImportedMessage["attachments"]> {
  const attached = objectsIn(message.attachments).map((attachment) => {
    const text = textOf(attachment.extracted_content);
    return { name: textOf(attachment.file_name), ...(text ? { text } : {}) };
  });
  const named = objectsIn(message.files)
    .map((file) => ({ name: textOf(file.file_name) }))
    .filter(({ name }) => !attached.some((attachment) => attachment.name === name));
  return [...attached, ...named].filter((attachment) => attachment.name || "text" in attachment);
}
