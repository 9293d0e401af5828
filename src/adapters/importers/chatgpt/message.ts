import type { ImportedMessage } from "../../../domain/ports/importer.ts";
import { isArray, isObject, type JsonObject, labelOf, objectsIn, textOf } from "../json/values.ts";

const hiddenContent = new Set([
  "thoughts",
  "reasoning_recap",
  "user_editable_context",
  "model_editable_context",
  "code",
  "execution_output",
]);

/** The page draws a link here. In the text it is an id between private-use characters. */
const citation = /\uE200(?:file)?cite\uE202[^\uE200\uE201]*\uE201/g;

const fieldsOf = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** What the user saw of a message, or `undefined` if that was no text. */
export function visiblePartOf(
  message: JsonObject,
  faults: Set<string>,
): Pick<ImportedMessage, "role" | "content" | "attachments"> | undefined {
  const [body, metadata] = [fieldsOf(message.content), fieldsOf(message.metadata)];
  const role = labelOf(fieldsOf(message.author).role);
  const isHidden =
    role === "system" ||
    role === "tool" ||
    (labelOf(message.recipient) || "all") !== "all" ||
    metadata.is_visually_hidden_from_conversation === true ||
    hiddenContent.has(labelOf(body.content_type));
  if (isHidden) return undefined;

  const parts = isArray(body.parts) ? body.parts : [body.parts];
  const content = parts.map(textIn).filter(Boolean).join("\n\n");
  if (!content) {
    if (textOf(body.text)) faults.add("with text of an unknown kind, which was left out");
    return undefined;
  }
  if (role !== "user" && role !== "assistant") {
    faults.add("with a message from an unknown sender, which was left out");
    return undefined;
  }
  const attachments = objectsIn(metadata.attachments)
    .map(({ name }) => ({ name: textOf(name) }))
    .filter(({ name }) => name);
  return attachments.length > 0 ? { role, content, attachments } : { role, content };
}

/** A part that is an object points to media, unless it is the transcript of something spoken. */
function textIn(part: unknown): string {
  const isSpoken = isObject(part) && labelOf(part.content_type) === "audio_transcription";
  return textOf(textOf(isSpoken ? part.text : part).replaceAll(citation, ""));
}
