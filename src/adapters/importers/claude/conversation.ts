import type { ImportItem } from "../../../domain/ports/importer.ts";
import { activeBranch, type Link, messagesOn } from "../active-branch.ts";
import { isAbsent, isArray, isObject, type JsonObject, textOf, timeOf } from "../json/values.ts";
import { problem } from "../problems.ts";
import { bodyOf, hasOnlyUnknownText, roleOf } from "./message.ts";

const rootId = "00000000-0000-4000-8000-000000000000";

export function readConversation(record: JsonObject, file: string): ImportItem[] {
  const id = textOf(record.uuid);
  const title = textOf(record.name);
  const label = id || (title ? JSON.stringify(title) : "untitled");
  const report = (fault: string) =>
    problem("invalid_item", file, `has a conversation (${label}) ${fault}.`);
  if (!id) return [report("with no uuid, which was left out")];
  if (!isArray(record.chat_messages)) {
    return [report("whose chat_messages is not a list, which was left out")];
  }

  const faults = new Set<string>();
  const startedAt = timeOf(record.created_at) ?? timeOf(record.updated_at);
  const links = linksOf(record.chat_messages, startedAt, faults);
  const ids = new Set<string | undefined>(links.map((link) => link.id));
  const isTree = links.some(({ parentId }) => ids.has(parentId));
  const branch = isTree ? activeBranch(links, textOf(record.current_leaf_message_uuid)) : links;
  const { messages, offBranchMessages } = messagesOn(branch, links, faults);

  return [
    ...Array.from(faults, report),
    { type: "conversation", id, ...(title ? { title } : {}), messages, offBranchMessages },
  ];
}

function linksOf(
  records: readonly unknown[],
  startedAt: string | undefined,
  faults: Set<string>,
): Link[] {
  const hasParents = records.some((record) => isObject(record) && "parent_message_uuid" in record);
  const links = new Map<string, Link>();
  let previousId: string | undefined;

  for (const [index, record] of records.entries()) {
    if (!isObject(record)) {
      faults.add("with a malformed message, which was left out");
      continue;
    }
    // Messages are only ever appended, so a position holds from one export to the next.
    const id = textOf(record.uuid) || `#${index}`;
    if (links.has(id)) {
      faults.add("that repeats a message's uuid; the first such message was kept");
      continue;
    }

    const ownTime = timeOf(record.created_at);
    if (!ownTime && !isAbsent(record.created_at)) {
      const outcome = startedAt ? "the conversation's was used" : "the message has none";
      faults.add(`with a message time that is not ISO 8601; ${outcome}`);
    }
    const at = ownTime ?? startedAt;
    const role = roleOf(record);
    const body = bodyOf(record);
    if (body && !role) faults.add("with a message from an unknown sender, which was left out");
    if (hasOnlyUnknownText(record))
      faults.add("with text in an unknown kind of block, which was left out");

    // In a tree, a message that says nothing of its parent follows the one before it.
    const implied = hasParents && !("parent_message_uuid" in record) ? previousId : undefined;
    const stated = textOf(record.parent_message_uuid);
    const parentId = stated && stated !== rootId ? stated : implied;
    const message = body && role && { id, role, ...body, ...(at ? { at } : {}) };
    links.set(id, { id, parentId, at, message });
    previousId = id;
  }
  return [...links.values()];
}
