import type { ImportItem } from "../../../domain/ports/importer.ts";
import { defined } from "../../../domain/values.ts";
import { activeBranch, type Link, messagesOn } from "../active-branch.ts";
import { epochOrTimeOf, isAbsent, isObject, type JsonObject, textOf } from "../json/values.ts";
import { problem } from "../problems.ts";
import { visiblePartOf } from "./message.ts";

export function readConversation(record: JsonObject, file: string): ImportItem[] {
  const id = textOf(record.conversation_id) || textOf(record.id);
  const title = textOf(record.title) || undefined;
  const label = id || (title ? JSON.stringify(title) : "untitled");
  const report = (fault: string) =>
    problem("invalid_item", file, `has a conversation (${label}) ${fault}.`);
  if (!id) return [report("with no id, which was left out")];
  if (!isObject(record.mapping)) return [report("whose mapping is malformed, which was left out")];

  const faults = new Set<string>();
  const startedAt = epochOrTimeOf(record.create_time) ?? epochOrTimeOf(record.update_time);
  const links = Object.entries(record.mapping).flatMap(
    ([nodeId, node]) => linkOf(nodeId, node, startedAt, faults) ?? [],
  );
  const branch = activeBranch(links, textOf(record.current_node));
  const { messages, offBranchMessages } = messagesOn(branch, links, faults);

  // Whatever else the flag may be spelled as, the cautious reading is that it is set.
  const learn = record.is_do_not_remember ? (false as const) : undefined;
  return [
    ...Array.from(faults, report),
    { type: "conversation", id, messages, offBranchMessages, ...defined({ title, learn }) },
  ];
}

function linkOf(
  id: string,
  node: unknown,
  startedAt: string | undefined,
  faults: Set<string>,
): Link | undefined {
  if (!isObject(node) || !(isAbsent(node.message) || isObject(node.message))) {
    faults.add("with a malformed message, which was left out");
  }
  if (!isObject(node)) return undefined;
  const parentId = textOf(node.parent) || undefined;
  const record = isObject(node.message) ? node.message : {};
  const shown = visiblePartOf(record, faults);
  const ownTime = epochOrTimeOf(record.create_time);
  if (shown && !ownTime && record.create_time) {
    const outcome = startedAt ? "the conversation's was used" : "the message has none";
    faults.add(`with a message time that is not in seconds since 1970; ${outcome}`);
  }
  const at = ownTime ?? startedAt;
  return { id, parentId, at, message: shown && { id: textOf(id), ...shown, ...defined({ at }) } };
}
