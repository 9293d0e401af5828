import type { Format, OwnedItem, Reading, TextFile } from "./format.ts";
import { maxRecordMegabytes } from "./json/pending-record.ts";
import { isVisible, jsonRecords, opensJson, type ScannedRecord } from "./json/records.ts";
import { isObject } from "./json/values.ts";
import { misencoded, problem, type ProblemItem, skipped } from "./problems.ts";

const maxLeadingSpace = 16 * 1024;
/** After this many records in a row that no format claims, the rest will be no better. */
const maxStrays = 1000;

/** Offers a file to each format, whole and then record by record. */
export async function* readText(file: TextFile, formats: readonly Format[]): Reading {
  const head = await file.utf8.peek(
    (bytes) => bytes.length > maxLeadingSpace || bytes.some(isVisible),
  );
  for (const format of formats) {
    const items = await format.claimFile?.(file);
    if (items) {
      yield* items;
      return true;
    }
  }
  const first = head.find(isVisible);
  if (opensJson(first)) return yield* readRecords(file, formats);
  if (!/\.(json|jsonl|zip)$/i.test(file.name)) return false;
  // Such a name promises more. A failed download leaves an empty file, or an error page.
  const state = first === undefined ? "is empty" : "does not start as JSON or a zip does";
  yield problem(
    "unrecognised",
    file.name,
    `${state}. Import it as exported, or download it again.`,
  );
  return true;
}

async function* readRecords({ name, utf8 }: TextFile, formats: readonly Format[]): Reading {
  // Held back until a record is claimed: in a foreign file, every record is a stray.
  const strays: ProblemItem[] = [];
  let position = 0;
  let claimed = false;
  let isMisencoded = false;

  for await (const record of jsonRecords(utf8)) {
    position += 1;
    const items = "value" in record ? offer(record.value, name, formats) : undefined;
    if (items) {
      claimed = true;
      isMisencoded ||= record.status === "misencoded";
      yield* strays.splice(0);
      yield* items;
    } else if (strays.push(describeStray(record, name, position)) === maxStrays) {
      if (!claimed) return false;
      const first = position - maxStrays + 1;
      yield problem("damaged", name, `is unreadable from record ${first} on. Download it again.`);
      return true;
    }
  }

  if (isMisencoded) yield misencoded(name);
  if (position === 0) yield skipped(name);
  // Other text may open with a bracket too, and is not broken JSON for that.
  const brokenJson = /\.json$/i.test(name) && strays.every(({ code }) => code !== "invalid_item");
  const accounted = claimed || position === 0 || brokenJson;
  if (accounted) yield* strays;
  return accounted;
}

function offer(
  value: unknown,
  file: string,
  formats: readonly Format[],
): readonly OwnedItem[] | undefined {
  if (!isObject(value)) return undefined;
  for (const format of formats) {
    const items = format.claimRecord?.(value, file);
    if (items) return items;
  }
  return undefined;
}

function describeStray({ status }: ScannedRecord, file: string, position: number): ProblemItem {
  const leftOut = (code: ProblemItem["code"], fault: string) =>
    problem(code, file, `has a record (number ${position}) that ${fault}. It was left out.`);
  switch (status) {
    case "cut":
      return problem(
        "truncated",
        file,
        `breaks off at record ${position}; only those before it were read. Download it again.`,
      );
    case "oversized":
      return leftOut("too_large", `is over ${maxRecordMegabytes} MB`);
    case "blank":
    case "malformed":
      return leftOut("damaged", "is not valid JSON");
    default:
      return leftOut("invalid_item", "is not a conversation, memory or project");
  }
}
