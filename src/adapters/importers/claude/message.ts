import type { ImportedMessage } from "../../../domain/ports/importer.ts";
import { type JsonObject, labelOf, objectsIn, textOf } from "../json/values.ts";

const roles = new Map<unknown, ImportedMessage["role"]>([
  ["human", "user"],
  ["assistant", "assistant"],
]);

const visibleBlocks = new Set(["text", "voice_note"]);
const hiddenBlocks = new Set(["thinking", "tool_use", "tool_result", "injected_prompt_block"]);

export const roleOf = (message: JsonObject): ImportedMessage["role"] | undefined =>
  roles.get(labelOf(message.sender));

/** If the format renames its text blocks, whole messages would otherwise vanish unremarked. */
export const hasOnlyUnknownText = (message: JsonObject): boolean =>
  !contentOf(message) &&
  objectsIn(message.content).some(
    ({ type, text }) => textOf(text) && !hiddenBlocks.has(labelOf(type)),
  );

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
    .filter(({ type }) => visibleBlocks.has(labelOf(type)))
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
