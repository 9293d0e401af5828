import { readFile } from "node:fs/promises";
import * as Schema from "effect/Schema";

const { Array: List, Int, Record: Dictionary, String: Text, Struct, optional } = Schema;
const Phrases = optional(List(Text));

const Sample = Struct({
  id: Text,
  files: List(Text),
  format: optional(Text),
  about: optional(Text),
  after: optional(Text),
  problem: optional(Text),
  conversations: optional(Int),
  messages: optional(Int),
  emptyConversations: optional(Int),
  offBranchMessages: optional(Int),
  addedMessages: optional(Int),
  memories: optional(Int),
  findable: Phrases,
  notFindable: Phrases,
  inMemory: Phrases,
  notInMemory: Phrases,
  historyOnly: Phrases,
  owners: optional(Dictionary(Text, List(Text))),
  subjects: optional(Dictionary(Text, List(Text))),
  saidAt: optional(Dictionary(Text, Text)),
});
export type Sample = typeof Sample.Type;

/** A field that is not known here is refused, so that none goes unchecked. */
export async function readSamples(path: string): Promise<readonly Sample[]> {
  const { samples }: { samples?: unknown } = JSON.parse(await readFile(path, "utf8"));
  return Schema.decodeUnknownSync(List(Sample))(samples, { onExcessProperty: "error" });
}
