import { ChainCheck } from "../../domain/chain-check.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { endLine, eventLine, headerLine, streamLine } from "../../domain/log-file.ts";
import type { Store } from "../../domain/ports/store.ts";
import { damageOf } from "../audit/quarantine.ts";
import { LogView } from "../log-view.ts";

/** Streams as a log file. Each is whole up to one head, whatever is written meanwhile. */
export async function* writeLog(
  store: Store,
  streams: AsyncIterable<string> | Iterable<string>,
  writtenAt: string,
  breathe: () => Promise<void>,
): AsyncGenerator<string> {
  yield headerLine(writtenAt);
  const written = { streams: 0, events: 0 };
  for await (const stream of streams) {
    let view = await LogView.open(store.log, stream);
    if (view.head.seq === 0) continue;
    if (await damageOf(store, stream, view.head))
      throw damaged(stream, "An audit names the event.");
    yield streamLine(stream);
    written.streams++;

    // A body erased on the way is written without its text, so the erasure must be written too.
    const check = new ChainCheck(stream);
    do {
      for await (const page of view.scanStored({ after: check.head.seq })) {
        const flaw = page.map((stored) => check.see(stored)).find((checked) => checked.flaw)?.flaw;
        if (flaw) throw damaged(stream, flaw.message);
        written.events += page.length;
        yield page.map(eventLine).join("");
        await breathe();
      }
      if (check.head.seq < view.head.seq) throw damaged(stream, "Its last events are missing.");
      view = await LogView.open(store.log, stream);
    } while (view.head.erasure > check.head.seq);
  }
  yield endLine(written.streams, written.events);
}

const damaged = (stream: string, why: string): AnnalsError =>
  new AnnalsError(
    "store_damaged",
    `The log of stream ${stream} is damaged, so a copy of it could not be trusted. ${why} Repair it, or name one sound scope.`,
    { details: { stream } },
  );
