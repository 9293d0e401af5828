/** Reads a file in the shape of LoCoMo: long chats, and questions that cite the turns they need. */
import { readFile } from "node:fs/promises";
import type { ObserveInput } from "../../src/index.ts";

interface Turn {
  speaker: string;
  dia_id: string;
  text: string;
  blip_caption?: string;
  date_time?: string;
}

interface Sample {
  sample_id: string;
  conversation: Record<string, string | Turn[]>;
  qa: { question: string; evidence?: string[]; category: number }[];
}

export interface Chat {
  name: string;
  sessions: ObserveInput[];
  questions: { text: string; category: number; evidence: Set<string> }[];
}

const ADVERSARIAL = 5;

export async function readChats(path: string): Promise<Chat[]> {
  const samples: unknown = JSON.parse((await readFile(path, "utf8")).replace(/^\uFEFF/, ""));
  if (!Array.isArray(samples) || !samples.every((sample) => sample?.conversation && sample.qa)) {
    throw new Error(`${path} is not a list of { conversation, qa }, as LoCoMo is.`);
  }
  return (samples as Sample[]).map(({ sample_id: name, conversation, qa }) => {
    const sessions = Object.entries(conversation).flatMap(([session, turns]) =>
      /^session_\d+$/.test(session) && Array.isArray(turns)
        ? [sessionOf(session, turns, conversation[`${session}_date_time`] as string | undefined)]
        : [],
    );
    const known = new Set(sessions.flatMap(({ messages }) => messages.map(({ id }) => id)));
    const questions = qa
      .map(({ question: text, category, evidence = [] }) => ({
        text,
        category,
        evidence: new Set(evidence.flatMap(turnIdsIn).filter((id) => known.has(id))),
      }))
      .filter(({ category, evidence }) => category !== ADVERSARIAL && evidence.size > 0);
    return { name, sessions, questions };
  });
}

const sessionOf = (conversation: string, turns: Turn[], startedAt?: string): ObserveInput => ({
  conversation,
  messages: turns.map(({ speaker, dia_id, text, blip_caption, date_time = startedAt }) => ({
    id: turnIdsIn(dia_id)[0] ?? dia_id,
    role: "user" as const,
    author: speaker,
    // A turn with no text still has to exist, or a question that cites it would be dropped.
    content: [text, blip_caption].filter(Boolean).join(" ").trim() || "…",
    at: date_time && timeOf(date_time),
  })),
});

const turnIdsIn = (text: string): string[] =>
  Array.from(
    text.matchAll(/D:?(\d+):(\d+)/g),
    ([, session, turn]) => `D${Number(session)}:${Number(turn)}`,
  );

/** Either "1:56 pm on 8 May, 2023" or "29.12.2023, 22:42:04". */
function timeOf(text: string): string {
  const rearranged = text
    .replace(/^(\d+)\.(\d+)\.(\d+), (.+)$/, "$3-$2-$1 $4")
    .replace(/^(.+) on (.+)$/, "$2 $1");
  return new Date(`${rearranged} UTC`).toISOString();
}
