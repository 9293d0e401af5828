import { decode, type StoredEvent } from "../../domain/codec.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { Event } from "../../domain/events.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { LogView } from "../log-view.ts";

/**
 * A scope as JSON Lines. Messages come last, so that an import can take everything that retires or
 * erases in one commit, and then stream the rest.
 */
export async function* exportLog(
  log: EventLog,
  stream: string,
  scope: ScopeKeys,
  exportedAt: string,
): AsyncGenerator<string> {
  const view = await LogView.open(log, stream);
  yield `${JSON.stringify({ format: "annals-export", version: 1, exportedAt, scope })}\n`;

  const isMessage = ({ type }: Event) => type === "message.observed";
  const isOther = (event: Event) => !isMessage(event) && event.type !== "scope.named";
  let events = 0;
  for (const belongs of [isOther, isMessage]) {
    for await (const page of view.scanStored()) {
      const lines = page.filter((stored) => belongs(decode(stored))).map(lineOf);
      events += lines.length;
      if (lines.length > 0) yield lines.join("");
    }
  }

  if (((await log.head(stream))?.erasure ?? 0) !== view.head.erasure) {
    throw new AnnalsError(
      "store_busy",
      "Something was forgotten while the export was written, and may be in it. Delete it and export again.",
    );
  }
  yield `${JSON.stringify({ end: true, events })}\n`;
}

const lineOf = ({ envelope, body }: StoredEvent): string =>
  `{"envelope":${envelope},"body":${body ?? "null"}}\n`;
