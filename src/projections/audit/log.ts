import { ChainCheck, type Flaw } from "../../domain/chain-check.ts";
import type { StoredEvent } from "../../domain/codec.ts";
import { reachOfErasure } from "../../domain/erasure.ts";
import { type Event, is, isErased } from "../../domain/events.ts";
import type { Head } from "../../domain/head.ts";
import { canonicalJson } from "../../domain/keys.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { tagsOf, typeTag } from "../../domain/tags.ts";
import { addTo, chunksOf } from "../../domain/values.ts";
import { LogView, PAGE } from "../log-view.ts";

const TARGETS_PER_VIEW = 16;

export interface LogAudit {
  readonly head: Head;
  readonly events: number;
  /** In order of `seq`. */
  readonly flaws: Flaw[];
}

/** Checks one stream's chain, digests, lookups, head and erasures, a page at a time. */
export async function auditLog(
  log: LogReader,
  stream: string,
  breathe: () => Promise<void>,
): Promise<LogAudit> {
  const view = await LogView.open(log, stream);
  const check = new ChainCheck(stream);
  const erasures = new ErasureCheck();
  const flaws: Flaw[] = [];
  let events = 0;
  for await (const page of view.scanStored()) {
    const checked = page.map((stored) => check.see(stored));
    flaws.push(...checked.flatMap(({ flaw }) => flaw ?? []));
    const sound = checked.flatMap(({ event, flaw }) => (event && !flaw ? [event] : []));
    for (const event of sound) erasures.see(event);
    flaws.push(...(await unfindable(log, stream, sound)));
    events += page.length;
    await breathe();
  }

  const { head } = view;
  if (check.head.seq < head.seq) {
    const message = `The events from ${check.head.seq + 1} to ${head.seq} are missing.`;
    flaws.push({ code: "event_missing", seq: check.head.seq + 1, message });
  }
  // The rest is worked out through the log, so it can be judged only when that is sound.
  if (flaws.length === 0)
    flaws.push(...(await erasuresAndHead(log, stream, head, check, erasures)));
  return { head, events, flaws: flaws.toSorted((a, b) => (a.seq ?? 0) - (b.seq ?? 0)) };
}

async function erasuresAndHead(
  log: LogReader,
  stream: string,
  head: Head,
  { head: folded }: ChainCheck,
  erasures: ErasureCheck,
): Promise<Flaw[]> {
  // An erasure during the scan took bodies that `head` still counts, and its cause lies beyond it.
  const latest = await LogView.open(log, stream);
  const hasErasedSince = latest.head.seq > head.seq && latest.head.erasure > head.seq;
  for await (const page of latest.scan({ after: head.seq, tag: typeTag("subjects.forgotten") }))
    for (const event of page) erasures.see(event);
  const flaws = await erasures.flaws(log, stream);
  if (flaws.length > 0) return flaws;

  const { named, messages, memories } = hasErasedSince ? head : folded;
  const isRight =
    addsUpTo({ ...folded, named, messages, memories }, head) &&
    !(await runsPast(log, stream, head));
  const message = "The stream's head is not what its events add up to.";
  return isRight ? [] : [{ code: "head_altered", message }];
}

/** Erasing a body leaves the highest rank as it was. */
const addsUpTo = (folded: Head, head: Head): boolean =>
  folded.topRank <= head.topRank &&
  head.erasure <= head.seq &&
  canonicalJson({ ...folded, topRank: head.topRank, erasure: head.erasure }) ===
    canonicalJson(head);

async function runsPast(log: LogReader, stream: string, { seq }: Head): Promise<boolean> {
  const [next] = await log.read(stream, { after: seq, limit: 1 });
  return next !== undefined && ((await log.head(stream))?.seq ?? 0) === seq;
}

/** Every rule finds events by their tags, so a lost tag could lift a retirement. */
async function unfindable(
  log: LogReader,
  stream: string,
  events: readonly Event[],
): Promise<Flaw[]> {
  const byTag = new Map<string, Event[]>();
  for (const event of events) for (const tag of tagsOf(event)) addTo(byTag, tag, event);
  const lost = new Set<Event>();
  for (const [tag, tagged] of byTag) {
    const range = {
      tag,
      after: tagged[0]!.seq - 1,
      through: tagged.at(-1)!.seq,
      limit: PAGE.limit,
    };
    const found = new Set((await log.read(stream, range)).map(({ seq }: StoredEvent) => seq));
    for (const event of tagged) if (!found.has(event.seq)) lost.add(event);
  }
  return Array.from(lost, ({ seq, id }) => ({
    code: "lookup_altered",
    seq,
    eventId: id,
    message: `Event ${seq} is missing from the store's index of the log.`,
  }));
}

/** Compares the bodies that are gone with those that the log's erasures reach. */
export class ErasureCheck {
  readonly #targets: string[] = [];
  readonly #gone = new Set<number>();

  see(event: Event): void {
    if (is(event, "subjects.forgotten")) this.#targets.push(...(event.targets ?? []));
    if (isErased(event)) this.#gone.add(event.seq);
  }

  async flaws(log: LogReader, stream: string): Promise<Flaw[]> {
    const unexplained = new Set(this.#gone);
    const kept = new Set<number>();
    for (const targets of chunksOf(this.#targets, TARGETS_PER_VIEW)) {
      const view = await LogView.open(log, stream);
      for (const { seq, body } of await view.ask((ledger) => reachOfErasure(ledger, targets))) {
        unexplained.delete(seq);
        if (body) kept.add(seq);
      }
    }
    const flaw = (code: Flaw["code"], problem: string) => (seq: number) => ({
      code,
      seq,
      message: `Event ${seq} ${problem}.`,
    });
    return [
      ...Array.from(
        unexplained,
        flaw("body_missing", "has lost its body, and nothing asked for it to be forgotten"),
      ),
      ...Array.from(kept, flaw("not_erased", "was forgotten, and still has its body")),
    ];
  }
}
