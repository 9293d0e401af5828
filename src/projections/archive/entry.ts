import type { Event } from "../../domain/events.ts";
import type { Memories, Memory, SavedMemory } from "../../domain/memory.ts";
import { overlaps, type Period } from "../../domain/time.ts";
import { eventOf, type Labels, type Outline } from "./outline.ts";
import { type ArchiveSegment, TIMES, whenOf } from "./segment.ts";

export const ALL_TIME: Period = { start: -Infinity, end: Infinity };

/** What a memory's family makes of it. */
interface Standing {
  readonly labels: Labels;
  readonly when: number;
  readonly isRetired: boolean;
  readonly isContested: boolean;
  /** Absent if it never was. */
  readonly wasTrue: ((period: Period) => boolean) | undefined;
}

/** One row of the archive. */
export class Entry implements Outline, Period {
  readonly seq: number;
  readonly envelope: string;
  readonly start: number;
  readonly end: number;
  body: string;
  /** Absent unless it is a memory that has its body. */
  ownLabels: Labels | undefined;
  /** Absent for a memory that nothing else bears on, which most are. */
  standing: Standing | undefined;
  readonly #ownWhen: number;

  constructor({ seqs, envelopes, bodies, labels, times }: ArchiveSegment, row: number) {
    this.seq = seqs[row]!;
    this.envelope = envelopes[row]!;
    this.body = bodies[row]!;
    this.ownLabels = labels[row] ? (JSON.parse(labels[row]) as Labels) : undefined;
    this.#ownWhen = times[row * TIMES]!;
    this.start = times[row * TIMES + 1]!;
    this.end = times[row * TIMES + 2]!;
  }

  get labels(): Labels | undefined {
    return this.standing?.labels ?? this.ownLabels;
  }

  get when(): number {
    return this.standing?.when ?? this.#ownWhen;
  }

  status(now: number): Memory["status"] {
    return this.standing?.isRetired ? "retired" : this.end <= now ? "ended" : "current";
  }

  wasTrue(period: Period): boolean {
    if (!this.standing) return overlaps(this, period);
    const { wasTrue } = this.standing;
    return !!wasTrue && (period === ALL_TIME || wasTrue(period));
  }

  toEvent(): Event {
    return eventOf(this.seq, this, this.ownLabels);
  }
}

export function standingOf(memories: Memories, member: SavedMemory, labels: Labels): Standing {
  const memory = memories.view(member);
  const { status, entities, contradicts } = memory;
  const wasTrue = (period: Period) => memories.wasTrue(member, period);
  return {
    labels: { ...labels, entities },
    when: whenOf(memory),
    isRetired: status === "retired",
    isContested: contradicts.length > 0,
    wasTrue: wasTrue(ALL_TIME) ? wasTrue : undefined,
  };
}
