import { decode } from "../../domain/codec.ts";
import type { Head } from "../../domain/head.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import type { Checkpoint, Stretch } from "../checkpoint.ts";
import { Lineage } from "../lineage.ts";
import type { SegmentSet } from "../segments/segment-set.ts";
import type { Pace } from "../pace.ts";
import { Register } from "./register.ts";
import { type ArchiveSegment, buildArchiveSegment } from "./segment.ts";
import { newestArchived } from "./source.ts";

/** Fewer new events than this are read from the log, sooner than load a segment that is mostly known. */
const FEW_EVENTS = 256;
const DECODING_COST = 40;

export interface Snapshot {
  readonly register: Register;
  readonly head: Head;
}

/** Keeps a register at the log's head: from segments where there are any, and otherwise from the log. */
export class RegisterLoader {
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #set: SegmentSet<ArchiveSegment>;
  readonly #pace: Pace;
  readonly #lineage: Lineage;
  #last: Snapshot | undefined;

  constructor(log: EventLog, stream: string, set: SegmentSet<ArchiveSegment>, pace: Pace) {
    this.#log = log;
    this.#stream = stream;
    this.#set = set;
    this.#pace = pace;
    this.#lineage = new Lineage(log, stream);
  }

  /** The register is changed in place, so a snapshot holds only until the next is asked for. */
  async snapshot(): Promise<Snapshot> {
    const checkpoint = await this.#set.checkpoint();
    const { head } = checkpoint;
    const last = (await this.#lineage.continuesAt(head)) ? this.#last : undefined;
    const register = last?.register ?? new Register(this.#pace);
    // A register that a failure leaves half updated is not used again.
    this.#last = undefined;

    const usedSegments = await this.#extend(register, last?.head.seq ?? 0, checkpoint);
    const scrubbedTo = Math.min(
      last?.head.erasure ?? Infinity,
      usedSegments ? checkpoint.erasure : Infinity,
    );
    if (scrubbedTo < head.erasure)
      await register.erase(await this.#log.erasedAfter(this.#stream, scrubbedTo));
    await register.settle();
    this.#last = { register, head };
    return this.#last;
  }

  /** Resolves to whether any stored segment went into it. */
  async #extend(register: Register, after: number, checkpoint: Checkpoint): Promise<boolean> {
    const { head } = checkpoint;
    let usedSegments = false;
    for (const part of this.#set.soundParts(checkpoint)) {
      if (part.after < after && part.through < after + FEW_EVENTS) continue;
      const segment = await this.#set.load(part);
      if (!segment) continue;
      await this.#readLog(register, head, { after, through: part.after });
      await register.extend(segment);
      [after, usedSegments] = [part.through, true];
    }
    await this.#readLog(register, head, { after, through: head.seq });
    return usedSegments;
  }

  async #readLog(register: Register, head: Head, { after, through }: Stretch): Promise<void> {
    const newestFirst: ArchiveSegment[] = [];
    while (through > after) {
      const page = await newestArchived(this.#log, this.#stream, head, { after, through });
      newestFirst.push(buildArchiveSegment(page.events.toReversed().map(decode)));
      through = page.after;
      if (this.#pace.isDueAfter(page.events.length * DECODING_COST)) await this.#pace.breathe();
    }
    for (const segment of newestFirst.toReversed()) await register.extend(segment);
  }
}
