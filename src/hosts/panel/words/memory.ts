import type { Memory, Message } from "../../../index.ts";
import { capitalised, date } from "./format.ts";

export interface Standing {
  readonly label: string;
  readonly tone: "good" | "warning" | "quiet";
}

const RETIRED_AS = {
  correction: "Corrected",
  update: "Since changed",
  duplicate: "Said again",
  withdrawn: "Withdrawn",
};

export function standingOf({ status, retiredAs, contradicts }: Memory): Standing {
  if (status === "retired")
    return { label: retiredAs ? RETIRED_AS[retiredAs] : "Replaced", tone: "quiet" };
  if (contradicts.length > 0) return { label: "In conflict", tone: "warning" };
  if (status === "ended") return { label: "Ended", tone: "quiet" };
  return { label: "Current", tone: "good" };
}

/** Where the timeline puts it. */
export const timeOf = (memory: Memory): string =>
  memory.occurredAt ?? memory.validFrom ?? memory.saidAt ?? memory.recordedAt;

export function periodOf(memory: Memory): string {
  const { occurredAt, validFrom, validTo } = memory;
  if (occurredAt) return date(occurredAt);
  if (validFrom && validTo) return `${date(validFrom)} to ${date(validTo)}`;
  if (validFrom) return `Since ${date(validFrom)}`;
  return validTo ? `Until ${date(validTo)}` : date(timeOf(memory));
}

export const speakerOf = ({ role, author }: Pick<Message, "role" | "author">): string =>
  author ?? (role === "user" ? "You" : capitalised(role));
