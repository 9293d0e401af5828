import type { ImportItem } from "../../../domain/ports/importer.ts";
import type { Format, TextFile } from "../format.ts";
import { jsonLines } from "../json/lines.ts";
import { maxRecordMegabytes } from "../json/pending-record.ts";
import { jsonRecords } from "../json/records.ts";
import { type JsonObject, objectsIn } from "../json/values.ts";
import { misencoded, problem } from "../problems.ts";
import { isGraphRecord, readGraphRecord } from "./graph.ts";

const headBytes = 64 * 1024;
/** As the server starts a line, which may be too long to end within the head. */
const lineOpening = /^\{"type":"(entity","name|relation","from)":/m;
/** Pretty-printed or wrapped in a list, the records are no longer a line each. */
const reformatted = /^\s*(\[|\{\s*\n)/;

/** The knowledge graph of the MCP reference memory server: its file, or what `read_graph` returns. */
export class McpMemory implements Format {
  readonly description = "the MCP memory server's file";
  found = false;

  async claimFile(file: TextFile): Promise<AsyncIterable<ImportItem> | undefined> {
    const head = await file.utf8.peekUpTo(headBytes);
    if (!(await opensGraph(head, file.name))) return undefined;
    this.found = true;
    return readLines(file);
  }

  claimRecord(record: JsonObject, file: string): readonly ImportItem[] | undefined {
    const records = [record, ...objectsIn(record.entities), ...objectsIn(record.relations)];
    if (!records.some(isGraphRecord)) return undefined;
    this.found = true;
    return records.filter(isGraphRecord).flatMap((each) => readGraphRecord(each, file, ""));
  }
}

async function opensGraph(head: Uint8Array, name: string): Promise<boolean> {
  const text = new TextDecoder().decode(head);
  // Notes may quote a record, and are not a graph for that.
  const isJson = /^\s*\{/.test(text) || /\.jsonl?$/i.test(name);
  if (!isJson || reformatted.test(text)) return false;
  for await (const { parsed } of jsonLines([head])) {
    if ("value" in parsed && isGraphRecord(parsed.value)) return true;
  }
  return lineOpening.test(text);
}

async function* readLines({ name, utf8 }: TextFile): AsyncGenerator<ImportItem> {
  let isMisencoded = false;
  for await (const { line, parsed, bytes } of jsonLines(utf8)) {
    const place = ` at line ${line}`;
    isMisencoded ||= parsed.status === "misencoded";
    if (parsed.status === "oversized") {
      yield problem(
        "too_large",
        name,
        `has over ${maxRecordMegabytes} MB${place}. It was left out.`,
      );
    } else if (!("value" in parsed)) {
      const records = await recordsBeforeDebris(bytes);
      for (const record of records) yield* readGraphRecord(record, name, place);
      const outcome = records.length > 0 ? "What was whole on it was kept" : "It was left out";
      yield problem("damaged", name, `is damaged${place}. ${outcome}.`);
    } else if (isGraphRecord(parsed.value)) {
      yield* readGraphRecord(parsed.value, name, place);
    } else {
      yield problem("invalid_item", name, `has no entity or relation${place}. It was left out.`);
    }
  }
  if (isMisencoded) yield misencoded(name);
}

/** Overlapping writes leave the tail of the longer file after the last record of the shorter. */
async function recordsBeforeDebris(line: Uint8Array): Promise<JsonObject[]> {
  const records: JsonObject[] = [];
  for await (const record of jsonRecords([line])) {
    if (!("value" in record) || !isGraphRecord(record.value)) break;
    records.push(record.value);
  }
  return records;
}
