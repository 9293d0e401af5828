import { ChainCheck } from "../../domain/chain-check.ts";
import { decode, type Sealed, type StoredEvent } from "../../domain/codec.ts";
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
  for await (const page of pagesOf(view, stream)) {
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

async function* pagesOf(view: LogView, stream: string): AsyncGenerator<Sealed[]> {
  const checksum = new ExportChecksum();
  // An import starts a new chain, so a correction that is missing here would be lost without trace.
  const chain = new ChainCheck(stream);
  const typeOf = (stored: StoredEvent) => {
    const { event, flaw } = chain.see(stored);
    if (flaw && flaw.code !== "body_altered") throw damaged(flaw.message);
    return (event && !flaw ? event : decode(stored)).type;
  };
  for await (const page of view.scanStored()) {
    const others = page.filter((stored) => !LEFT_OUT_AT_FIRST.has(typeOf(stored)));
    for (const stored of others) checksum.add(stored);
    yield others;
  }
  if (chain.head.seq !== view.head.seq) throw damaged("Its last events are missing.");
  yield [checksum.line];
  for await (const page of view.scanStored()) {
    yield page.filter((stored) => decode(stored).type === "message.observed");
  }
}

const lineOf = ({ envelope, body }: Sealed): string =>
  `{"envelope":${envelope},"body":${body ?? "null"}}\n`;

const damaged = (why: string): AnnalsError =>
  new AnnalsError(
    "store_damaged",
    `The log of this scope is damaged, so an export of it could not be trusted. ${why} Repair it from a backup.`,
  );
