import { decode, type Sealed } from "../../domain/codec.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { ExportChecksum } from "../../domain/export-checksum.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { LogView } from "../log-view.ts";

/** The scope's keys are in the header, because an export may be read into another scope. */
const LEFT_OUT_AT_FIRST = new Set(["message.observed", "scope.named"]);

/**
 * A scope as JSON Lines. Messages come last, after a checksum, so that an import can verify
 * everything that retires or erases, take it in one commit, and then stream the rest.
 */
export async function* exportLog(
  log: EventLog,
  stream: string,
  scope: ScopeKeys,
  exportedAt: string,
): AsyncGenerator<string> {
  const view = await LogView.open(log, stream);
  yield `${JSON.stringify({ format: "annals-export", version: 1, exportedAt, scope })}\n`;

  let events = 0;
  for await (const page of pagesOf(view)) {
    events += page.length;
    if (page.length > 0) yield page.map(lineOf).join("");
  }

  if (((await log.head(stream))?.erasure ?? 0) !== view.head.erasure) {
    throw new AnnalsError(
      "store_busy",
      "Something was forgotten while the export was written, and may be in it. Delete it and export again.",
    );
  }
  yield `${JSON.stringify({ end: true, events })}\n`;
}

async function* pagesOf(view: LogView): AsyncGenerator<Sealed[]> {
  const checksum = new ExportChecksum();
  for await (const page of view.scanStored()) {
    const others = page.filter((stored) => !LEFT_OUT_AT_FIRST.has(decode(stored).type));
    for (const stored of others) checksum.add(stored);
    yield others;
  }
  yield [checksum.line];
  for await (const page of view.scanStored()) {
    yield page.filter((stored) => decode(stored).type === "message.observed");
  }
}

const lineOf = ({ envelope, body }: Sealed): string =>
  `{"envelope":${envelope},"body":${body ?? "null"}}\n`;
