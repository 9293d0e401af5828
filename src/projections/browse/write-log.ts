import { ChainCheck } from "../../domain/chain-check.ts";
import type { StoredEvent } from "../../domain/codec.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { endLine, eventLine, headerLine, streamLine } from "../../domain/log-file.ts";
import type { LogReader, Store } from "../../domain/ports/store.ts";
import { ErasureCheck } from "../audit/log.ts";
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
    const view = await LogView.open(store.log, stream);
    const damage = await damageOf(store, stream, view.head);
    if (damage) throw damaged(stream, "An audit names the event.");
    if (view.head.seq === 0) continue;
    yield streamLine(stream, view.head.seq);
    written.streams++;
    for await (const page of soundPages(store.log, stream, view)) {
      written.events += page.length;
      yield page.map(eventLine).join("");
      await breathe();
    }
  }
  yield endLine(written.streams, written.events);
}

/** A body erased on the way is read without its text, so the pages go on until they hold its erasure. */
async function* soundPages(
  log: LogReader,
  stream: string,
  first: LogView,
): AsyncGenerator<StoredEvent[]> {
  const chain = new ChainCheck(stream);
  const erasures = new ErasureCheck();
  let lastErasure = 0;
  for (let view = first; ; view = await LogView.open(log, stream)) {
    if (view.head.erasure > view.head.seq) throw damaged(stream, "Its head was altered.");
    for await (const page of view.scanStored({ after: chain.head.seq })) {
      // Asked before the page is given out, so that a slow reader does not chase erasures for ever.
      lastErasure = (await log.head(stream))?.erasure ?? 0;
      for (const stored of page) {
        const { event, flaw } = chain.see(stored);
        if (flaw) throw damaged(stream, flaw.message);
        if (event) erasures.see(event);
      }
      yield page;
    }
    if (chain.head.seq !== view.head.seq) throw damaged(stream, "Its last events are missing.");
    if (lastErasure <= chain.head.seq) break;
  }

  const [flaw] = await erasures.flaws(log, stream);
  if (flaw) throw damaged(stream, flaw.message);
}

const damaged = (stream: string, why: string): AnnalsError =>
  new AnnalsError(
    "store_damaged",
    `The log of stream ${stream} is damaged, so a copy of it could not be trusted. ${why} Repair it, or name one sound scope.`,
    { details: { stream } },
  );
