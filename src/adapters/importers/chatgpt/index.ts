import type { ImportItem } from "../../../domain/ports/importer.ts";
import type { Format } from "../format.ts";
import type { JsonObject } from "../json/values.ts";
import { listOf } from "../problems.ts";
import { readConversation } from "./conversation.ts";

const extras =
  /(^|[/\\])(chat\.html|(user|user_settings|export_manifest|message_feedback|model_comparisons|shared_conversations)\.json)$/i;
const shard = /(?:^|[/\\])conversations-(\d{3})\.json$/i;

/** One `conversations.json`, or numbered shards of it. The rest of the export is not read. */
export class ChatGptExport implements Format {
  readonly description = "a ChatGPT export";
  found = false;

  claimRecord(record: JsonObject, file: string): readonly ImportItem[] | undefined {
    const isConversation =
      "mapping" in record &&
      ["current_node", "conversation_id", "create_time"].some((field) => field in record);
    if (!isConversation) return undefined;
    this.found = true;
    return readConversation(record, file);
  }

  expects(name: string): "nothing" | undefined {
    return extras.test(name) ? "nothing" : undefined;
  }

  *finish(names: readonly string[]): Generator<ImportItem> {
    const given = new Set(names.flatMap((name) => shard.exec(name)?.[1] ?? []).map(Number));
    const missing = Array.from({ length: Math.max(0, ...given) }, (_, number) => number)
      .filter((number) => !given.has(number))
      .map((number) => `conversations-${String(number).padStart(3, "0")}.json`);
    if (!this.found || missing.length === 0) return;
    const message = `The export is numbered as if it had more parts, which were not given: ${listOf(missing)}.`;
    yield { type: "problem", code: "missing_part", message };
  }
}
