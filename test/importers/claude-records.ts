/** Records as Claude's exports hold them, with the fields that Annals ignores. */
import { chat, message } from "./support.ts";

export const ACCOUNT = "7c1d20aa-64f0-4b7e-9d35-0b8e5a41c9f2";
const NO_PARENT = "00000000-0000-4000-8000-000000000000";

export const block = (type: string, fields: object = {}) => ({
  start_timestamp: null,
  stop_timestamp: null,
  flags: null,
  type,
  ...fields,
});

export const textBlock = (text: string) => block("text", { text, citations: [] });

/** A message whose text is given both flat and as a block. */
export const said = (text: string, fields: object = {}) => ({
  text,
  content: [textBlock(text)],
  ...fields,
});

/** The user and the assistant take turns, a minute apart. Their ids are `ID-0` onwards. */
export function conversation(id: string, name: string, day: string, turns: readonly object[]) {
  const at = (minute: number) => `${day}T16:${String(minute).padStart(2, "0")}:30.987654Z`;
  const messages = turns.map((fields, n) =>
    message(`${id}-${n}`, {
      sender: n % 2 ? "assistant" : "human",
      text: "",
      created_at: at(n),
      updated_at: at(n),
      attachments: [],
      files: [],
      ...fields,
    }),
  );
  const times = { created_at: at(0), updated_at: at(turns.length) };
  return { ...chat(id, messages), name, ...times, account: { uuid: ACCOUNT } };
}

/** The same, with each message a child of the one before, unless it names another parent. */
export const linked: typeof conversation = (id, name, day, turns) =>
  conversation(
    id,
    name,
    day,
    turns.map((fields, n) => ({
      parent_message_uuid: n ? `${id}-${n - 1}` : NO_PARENT,
      ...fields,
    })),
  );

export const users = (full_name: string, email_address: string) => [
  { uuid: ACCOUNT, full_name, email_address, verified_phone_number: null },
];

export const project = (uuid: string, name: string, fields: object = {}) => ({
  uuid,
  name,
  description: "",
  is_private: true,
  is_starter_project: false,
  prompt_template: "",
  created_at: "2024-10-01T08:00:00.000000+00:00",
  creator: { uuid: ACCOUNT },
  docs: [],
  ...fields,
});

export const memoryFile = (path: string, frontMatter: object, facts: readonly string[]) => ({
  path,
  content: [
    "---",
    ...Object.entries({ ...frontMatter, sources: "[chat]" }).map((pair) => pair.join(": ")),
    "---\n",
    ...facts.map((fact) => `- [stated] ${fact}`),
    "",
  ].join("\n"),
  updated_at: "2026-08-07T17:45:10.987654+00:00",
});
