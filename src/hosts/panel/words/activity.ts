import type { PanelScope } from "../engine.ts";
import type { IconName } from "../parts/icons.ts";

export type Entry = Awaited<ReturnType<PanelScope["activity"]>>["items"][number];

type Wording = readonly [title: string, icon: IconName];

const JOBS: Readonly<Record<string, string>> = {
  distil: "Learning from a message",
  judge: "Comparing a memory with others",
  summarise: "Summarising a conversation",
  consolidate: "Updating the profile",
};

const TYPES: Readonly<Record<string, Wording>> = {
  "scope.named": ["Started remembering", "memories"],
  "conversation.described": ["Noted a conversation", "message"],
  "conversation.summarised": ["Summarised a conversation", "message"],
  "message.observed": ["Kept a message", "message"],
  "memory.saved": ["Saved a memory", "memories"],
  "memory.linked": ["Compared two memories", "conflicts"],
  "memory.withdrawn": ["Withdrew a memory after its message was edited", "undo"],
  "profile.written": ["Wrote a line of the profile", "profile"],
  "profile.consolidated": ["Updated the profile", "profile"],
  "screen.noted": ["Noted which app was open", "info"],
  "text.sent": ["Sent text off this device", "upload"],
  "subjects.forgotten": ["Deleted for good", "trash"],
};

const LINKS: Readonly<Record<string, Wording>> = {
  correction: ["Corrected a memory", "edit"],
  update: ["Updated a memory", "edit"],
  duplicate: ["Confirmed a memory", "check"],
  contradiction: ["Found a conflict", "conflicts"],
};

export const jobName = (job = ""): string => JOBS[job] ?? "Background work";

export function wordingOf({ type, job, link, origin }: Entry): Wording {
  if (type === "job.failed") return [`${jobName(job)} failed`, "warning"];

  const [title, icon] = LINKS[link ?? ""] ?? TYPES[type] ?? [type, "info"];
  return [origin === "import" ? `${title} from an import` : title, icon];
}
