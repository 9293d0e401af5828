import { AnnalsError } from "../../domain/errors.ts";
import type { ImportItem } from "../../domain/ports/importer.ts";
import type { Format, TextFile } from "./format.ts";
import { jsonLines, newline } from "./json/lines.ts";
import { PendingRecord } from "./json/pending-record.ts";
import { isVisible, opensObject } from "./json/records.ts";
import { isObject, type JsonObject } from "./json/values.ts";
import { problem } from "./problems.ts";

const newestVersion = 1;
const maxHeaderBytes = 64 * 1024;

/** Annals's own JSON Lines: a header, an event a line, and an end line that counts them. */
export class AnnalsExport implements Format {
  readonly description = "its own export (JSON Lines)";
  found = false;

  async claimFile(file: TextFile): Promise<AsyncIterable<ImportItem> | undefined> {
    const header = await peekHeader(file);
    if (header?.format !== "annals-export") return undefined;
    if (typeof header.version === "number" && header.version > newestVersion) {
      throw new AnnalsError(
        "import_unrecognised",
        `${file.name} is a version ${header.version} export, and this Annals reads up to version ${newestVersion}. Upgrade Annals to import it.`,
        { details: { file: file.name, version: header.version } },
      );
    }
    this.found = true;
    return readEvents(file);
  }
}

async function peekHeader({ utf8 }: TextFile): Promise<JsonObject | undefined> {
  const head = await utf8.peek((bytes) => {
    const start = bytes.findIndex(isVisible);
    const decided = start >= 0 && (!opensObject(bytes[start]) || bytes.includes(newline, start));
    return decided || bytes.length > maxHeaderBytes;
  });
  const end = head.indexOf(newline, head.findIndex(isVisible));
  const line = new PendingRecord();
  line.add(head.subarray(0, end < 0 ? maxHeaderBytes : end));
  const parsed = line.take();
  return parsed.status === "parsed" && isObject(parsed.value) ? parsed.value : undefined;
}

async function* readEvents({ name: file, utf8 }: TextFile): AsyncGenerator<ImportItem> {
  let expecting: "header" | "events" | "nothing" = "header";
  let events = 0;

  for await (const { line, parsed } of jsonLines(utf8)) {
    const record = parsed.status === "parsed" && isObject(parsed.value) ? parsed.value : {};
    if (expecting === "header" && record.version === newestVersion) {
      expecting = "events";
    } else if (expecting === "events" && "envelope" in record && "body" in record) {
      events += 1;
      yield { type: "event", file, line, envelope: record.envelope, body: record.body };
    } else if (expecting === "events" && record.end === true) {
      if (record.events !== events) {
        const declared = typeof record.events === "number" ? record.events : "none";
        const mismatch = `holds ${events} events, but its end line counts ${declared}`;
        return yield problem("truncated", file, `${mismatch}. Export it again.`);
      }
      expecting = "nothing";
    } else {
      return yield problem("damaged", file, `is damaged at line ${line}. Export it again.`);
    }
  }
  if (expecting !== "nothing") {
    yield problem("truncated", file, `is cut off after ${events} events. Export it again.`);
  }
}
