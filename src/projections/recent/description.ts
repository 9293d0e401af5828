/** The text that the window holds of a scope: its keys, its profile and its summaries. */
import { descriptionOf } from "../../domain/conversation.ts";
import { type Event, is, isLive } from "../../domain/events.ts";
import { linesOf, viewProfile } from "../../domain/learning/profile.ts";
import { conversationsTouched, summaryOf } from "../../domain/learning/summary.ts";
import { latestRevision, type Ledger } from "../../domain/ledger.ts";
import { Memories } from "../../domain/memory.ts";
import type { Description, Position, SummaryRow } from "../../domain/ports/recent-database.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { typeTag } from "../../domain/tags.ts";
import { endOf } from "../../domain/time.ts";
import { chunksOf } from "../../domain/values.ts";
import { LogView } from "../log-view.ts";
import { SMALL_PAGE } from "./receipt.ts";

/** Checking a summary reads each of its messages. */
const SUMMARIES_PER_VIEW = 4;

export interface Surroundings {
  readonly log: LogReader;
  readonly now: number;
  readonly breathe: () => Promise<void>;
}

/** `expiresAt` is when a line of the profile stops being current with no event to say so. */
export async function describe(
  surroundings: Surroundings,
  position: Position,
  previous: Position | undefined,
): Promise<{ description: Description; expiresAt: number }> {
  const { now } = surroundings;
  const outdated = await conversationsChanged(surroundings, position, previous);
  const summaries: SummaryRow[] = [];
  for (const keys of chunksOf(outdated, SUMMARIES_PER_VIEW)) {
    const view = await viewAt(surroundings, position);
    const rows = await view.ask((ledger) => keys.flatMap((key) => summaryRow(ledger, key, now)));
    summaries.push(...rows.filter(({ seq }) => seq > position.after));
  }

  // The head names the latest profile, so this view is not held back to the position.
  const view = await LogView.open(surroundings.log, position.stream, { forErasure: true });
  return view.ask((ledger) => {
    const memories = new Memories(ledger, now);
    const lines = linesOf(ledger, view.head, memories);
    const ends = lines.flatMap(({ cites }) => cites.flatMap((c) => memories.view(c).validTo ?? []));
    const name = ledger.tagged(typeTag("scope.named")).find((e) => isLive(e, "scope.named"));
    const profile = viewProfile(lines, memories).lines;
    return {
      description: { keys: name?.body.keys, profile, outdated, summaries },
      expiresAt: Math.min(...ends.map((end) => endOf(end))),
    };
  });
}

async function viewAt({ log, breathe }: Surroundings, { stream, through }: Position) {
  await breathe();
  return LogView.open(log, stream, { through, forErasure: true });
}

/** Their keys. With nothing to build on, all that have a summary in the window. */
async function conversationsChanged(
  surroundings: Surroundings,
  position: Position,
  previous: Position | undefined,
): Promise<string[]> {
  const keys = new Set<string>();
  const tag = previous ? undefined : typeTag("conversation.summarised");
  for (let after = previous?.through ?? position.after; ;) {
    const view = await viewAt(surroundings, position);
    const events = await view.page({ ...SMALL_PAGE, after, tag });
    if (events.length === 0) return [...keys];
    const touched = await view.ask((ledger) => {
      const memories = new Memories(ledger, surroundings.now);
      return events.flatMap((event) => touchedBy(ledger, event, memories));
    });
    for (const key of touched) keys.add(key);
    after = events.at(-1)!.seq;
  }
}

const touchedBy = (ledger: Ledger, event: Event, memories: Memories): string[] =>
  is(event, "conversation.described") && event.key
    ? [event.key]
    : conversationsTouched(ledger, event, memories);

function summaryRow(ledger: Ledger, conversationKey: string, now: number): SummaryRow[] {
  const text = summaryOf(ledger, conversationKey, new Memories(ledger, now));
  if (text === undefined) return [];
  const conversation = descriptionOf(ledger, conversationKey)?.body.conversation;
  const summary = latestRevision(
    ledger.derivedFrom(conversationKey).filter((e) => isLive(e, "conversation.summarised")),
  );
  if (conversation === undefined || !summary) return [];
  return [{ seq: summary.seq, conversationKey, conversation, text }];
}
