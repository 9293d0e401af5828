import {
  is,
  isLive,
  type Link,
  type Live,
  type Metadata,
  REF_PATTERN,
  type Source,
} from "./events.ts";
import { byRank, Family, type Member, sharingKey } from "./family.ts";
import { hostMemoryKey } from "./keys.ts";
import type { Ledger } from "./ledger.ts";
import { type Screen, screensAround } from "./screens.ts";
import { compareText } from "./text.ts";
import { earliest, endOf, overlaps, type Period, startOf } from "./time.ts";
import { defined, reachable, unique } from "./values.ts";

/** One statement. Its text never changes: editing is correcting. */
export interface Memory {
  id: string;
  text: string;
  kind: string;
  author?: string;
  /** `ended` means that its `validTo` has passed. */
  status: "current" | "ended" | "retired";
  retiredAs?: "correction" | "update" | "duplicate" | "withdrawn";
  recordedAt: string;
  saidAt?: string;
  occurredAt?: string;
  validFrom?: string;
  validTo?: string;
  supersedes: string[];
  supersededBy?: string;
  contradicts: string[];
  entities: string[];
  sources: { conversation: string; messageId: string }[];
  metadata: Metadata;
  /** What distilled it from its message. */
  extractor?: string;
  /** Who linked it to another memory, and why. */
  verdicts?: { kind: Link["kind"]; other: string; judge: string; reason: string }[];
  /** What was on screen around when it was said, nearest first. */
  screens?: Screen[];
}

export type SavedMemory = Live<"memory.saved">;

const isSaved = (member: Member): member is SavedMemory => member.body !== null;

const orNothing = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined);

/** Answers questions about a scope's memories, folding each family once. */
export class Memories {
  readonly #ledger: Ledger;
  readonly #now: number;
  readonly #families = new Map<string, Family>();

  constructor(ledger: Ledger, now: number) {
    this.#ledger = ledger;
    this.#now = now;
  }

  /** By the id that a caller holds: the event's, or the host's own. May be erased. */
  find(id: string): Member | undefined {
    // Any other text might spell a tag, and load all that carries it.
    const byEvent = REF_PATTERN.test(id) && this.#ledger.byId(id, "memory.saved");
    if (byEvent) return byEvent;
    const { key, erased } = this.#ledger.generations(hostMemoryKey(id));
    return [...erased, key]
      .flatMap((generation) => this.#ledger.withKey(generation))
      .filter((event) => is(event, "memory.saved"))
      .toSorted(byRank)
      .at(-1);
  }

  family(member: Member): Family {
    const known = this.#families.get(member.id);
    if (known) return known;
    const family = new Family(this.#ledger, member);
    for (const { id } of family.members) this.#families.set(id, family);
    return family;
  }

  /** Where merged stores used one host id twice, it names the higher-ranked memory. */
  idOf(member: Member): string {
    const isOutranked = sharingKey(this.#ledger, member).some((other) => byRank(other, member) > 0);
    return isOutranked ? member.id : (member.body?.hostId ?? member.id);
  }

  view(member: SavedMemory): Memory {
    const { text, kind, author, saidAt, occurredAt, metadata, extractor } = member.body;
    const family = this.family(member);
    const absorbed = family.absorbed(member).filter(isSaved);
    const [retirement] = family.retirements(member);
    const ids = (members: readonly Member[]) =>
      unique(members.filter(isSaved).toSorted(byRank)).map((other) => this.idOf(other));
    const sources = new Map(
      absorbed
        .flatMap(({ body }) => body.sources ?? [])
        .map(({ conversation, messageId }) => [
          JSON.stringify([conversation, messageId]),
          { conversation, messageId },
        ]),
    );
    const { validTo, end } = this.#end(member);
    return defined({
      id: this.idOf(member),
      text,
      kind,
      author,
      status: family.isRetired(member) ? "retired" : end <= this.#now ? "ended" : "current",
      retiredAs: family.isWithdrawn(member)
        ? "withdrawn"
        : (retirement?.kind as Memory["retiredAs"]),
      recordedAt: member.at,
      saidAt,
      occurredAt,
      validFrom: earliest(absorbed.map(({ body }) => body.validFrom)),
      validTo,
      supersedes: ids(family.retiredBy(member).map(({ older }) => older)),
      supersededBy: retirement && ids([retirement.newer])[0],
      contradicts: ids(family.rivals(member)),
      entities: unique(absorbed.flatMap(({ body }) => body.entities ?? [])),
      sources: [...sources.values()],
      metadata: metadata ? structuredClone(metadata) : {},
      extractor,
      verdicts: orNothing(this.#verdicts(member)),
      screens: orNothing(screensAround(this.#ledger, saidAt ?? member.at)),
    } satisfies Memory);
  }

  /** The versions that have not been erased, oldest first. */
  history(member: Member): Memory[] {
    const versions = this.family(member).versions(member);
    return versions.filter(isSaved).map((version) => this.view(version));
  }

  /**
   * Whether it held at some time in the period. One that only changed since did; one that was wrong
   * never did. A fact is often older than its first mention, which `sinceFirstSaid: false` allows.
   */
  wasTrue(member: SavedMemory, period: Period, { sinceFirstSaid = true } = {}): boolean {
    const family = this.family(member);
    if (family.isWithdrawn(member)) return false;
    if (family.retirements(member).some(({ kind }) => kind !== "update")) return false;
    const since = this.#start(member, sinceFirstSaid);
    const start = since === undefined ? -Infinity : startOf(since);
    return overlaps({ start, end: this.#end(member).end }, period);
  }

  /** Whether the message is the source of something that has since been corrected or updated. */
  outdates(messageKey: string): boolean {
    return this.#ledger.derivedFrom(messageKey).some((event) => {
      if (!is(event, "memory.saved")) return false;
      const family = this.family(event);
      const retirements = family.retirements(family.representative(event));
      return retirements.some(({ kind }) => kind !== "duplicate");
    });
  }

  /** The sources of what was learned from the message, and has been taken back by an edit. */
  withdrawnSources(messageKey: string): Source[] {
    return this.#ledger.derivedFrom(messageKey).flatMap((event) => {
      if (!isLive(event, "memory.saved")) return [];
      const family = this.family(event);
      return family.isWithdrawn(family.representative(event)) ? (event.body.sources ?? []) : [];
    });
  }

  #verdicts({ id }: Member): NonNullable<Memory["verdicts"]> {
    return this.#ledger
      .derivedFrom(id)
      .filter((event) => isLive(event, "memory.linked"))
      .toSorted((a, b) => compareText(a.at, b.at) || compareText(a.id, b.id))
      .flatMap(({ links = [], body: { judge, reason } }) =>
        links.flatMap(({ kind, newer, older }) => {
          const other = this.#ledger.byId(newer === id ? older : newer, "memory.saved");
          return other ? [{ kind, other: this.idOf(other), judge, reason }] : [];
        }),
      );
  }

  /** A duplicate or a correction describes the same stretch of time as what it replaced. */
  #start(member: Member, sinceFirstSaid: boolean): string | undefined {
    const family = this.family(member);
    const stated = earliest(family.absorbed(member).map(({ body }) => body?.validFrom));
    if (stated !== undefined) return stated;

    const sameStretch = reachable([member], (next) =>
      family.retiredBy(next).flatMap(({ kind, older }) => (kind === "update" ? [] : [older])),
    );
    const [first] = [...sameStretch].filter(isSaved).toSorted(byRank);
    if (!first) return undefined;
    const said = first.body.occurredAt ?? first.body.saidAt;
    const isChange = [...sameStretch].some((next) =>
      family.retiredBy(next).some(({ kind }) => kind === "update"),
    );
    if (isChange) return said ?? first.at;
    return sinceFirstSaid ? said : undefined;
  }

  /** A stated `validTo` includes its whole period; an update ends it where the new one begins. */
  #end(member: SavedMemory): { validTo: string | undefined; end: number } {
    const family = this.family(member);
    const changed = earliest(
      family
        .retirements(member)
        .filter(({ kind }) => kind === "update")
        .map(({ newer }) => this.#start(family.corrected(newer), true)),
    );
    const { validTo } = member.body;
    const end = validTo === undefined ? Infinity : endOf(validTo);
    return changed !== undefined && startOf(changed) < end
      ? { validTo: changed, end: startOf(changed) }
      : { validTo, end };
  }
}
