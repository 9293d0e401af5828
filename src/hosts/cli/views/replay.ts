import type { Difference, Memory, State } from "../../../index.ts";
import { bold, hanging, type Line } from "../terminal/lines.ts";
import { memoryLines } from "./memory.ts";
import { count, notes, numeral } from "./words.ts";

const section = (heading: string, memories: readonly Memory[]): Line[] =>
  memories.length > 0 ? [bold(heading), ...memoryLines(memories)] : [];

export function stateLines({ memories, forgotten, conversations, profile }: State): Line[] {
  const messages = conversations.reduce((sum, { messageCount }) => sum + messageCount, 0);
  const having = (wanted: Memory["status"]) => memories.filter(({ status }) => status === wanted);
  return [
    notes(
      count(memories.length, "memory"),
      `${count(messages, "message")} in ${count(conversations.length, "conversation")}`,
      forgotten > 0 && `${count(forgotten, "more memory")}, forgotten`,
    ),
    ...section("Current", having("current")),
    ...section("Ended", having("ended")),
    ...section("Retired", having("retired")),
    ...(profile.text ? [bold("Profile"), hanging("", profile.text)] : []),
  ];
}

export function differenceLines({ added, changed, removed, messages }: Difference): Line[] {
  const lines = [
    ...section("Added", added),
    ...section(
      "Changed",
      changed.map(({ after }) => after),
    ),
    ...section("Removed", removed),
    ...(messages === 0 ? [] : [`Messages: ${messages > 0 ? "+" : ""}${numeral(messages)}`]),
  ];
  return lines.length > 0 ? lines : ["No memory or message changed."];
}
