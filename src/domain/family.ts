/**
 * A family is a memory with everything linked to it. Invariants:
 *
 * - Retirement only grows: more events, or an erased body, never make a retired memory current.
 * - Every retirement points from lower rank to higher, so there are no cycles.
 * - Nothing depends on where an event stands in the log.
 */
import { type EventOf, is, type Link } from "./events.ts";
import type { Ledger } from "./ledger.ts";
import { compareText } from "./text.ts";
import { addTo, reachable, unique } from "./values.ts";

export type Member = EventOf<"memory.saved">;

export interface Edge {
  readonly kind: Link["kind"];
  readonly newer: Member;
  readonly older: Member;
}

export const isUserMade = (member: Member): boolean => member.origin === "user";

/** An erased memory has lost its rank, and counts as older than any other. */
const rankOf = ({ body }: Member): number => body?.rank ?? Number.MIN_SAFE_INTEGER;

export const byRank = (a: Member, b: Member): number =>
  rankOf(a) - rankOf(b) || (a.body?.turn ?? 0) - (b.body?.turn ?? 0) || compareText(a.id, b.id);

export const replaces = ({ kind }: Edge): boolean => kind === "correction" || kind === "update";

const isReinstatement = ({ kind, newer }: Edge): boolean =>
  kind === "duplicate" && isUserMade(newer);

/** The links that the log states between `member` and others. */
export function statedEdges(ledger: Ledger, member: Member): Edge[] {
  return ledger.tagged(member.id).flatMap((event) =>
    (event.links ?? []).flatMap((link) => {
      if (link.newer !== member.id && link.older !== member.id) return [];
      const newer = ledger.byId(link.newer, "memory.saved");
      const older = ledger.byId(link.older, "memory.saved");
      if (!newer || !older) return [];
      const edge = { kind: link.kind, newer, older };
      return is(event, "memory.linked") ? asJudged(edge) : [edge];
    }),
  );
}

/** The judge does not choose between the user's acts, and an import retires none of them. */
function asJudged(edge: Edge): Edge[] {
  if (!isUserMade(edge.older)) return [edge];
  const isImported = edge.newer.origin === "import";
  if (edge.kind === "duplicate") return isImported ? [] : [edge];
  return isImported || isUserMade(edge.newer) ? [{ ...edge, kind: "contradiction" }] : [edge];
}

export const sharingKey = (ledger: Ledger, member: Member): Member[] =>
  member.key === undefined
    ? []
    : ledger
        .withKey(member.key)
        .filter((other): other is Member => is(other, "memory.saved") && other.id !== member.id);

/** The other end of each duplicate link, except forward into a memory that the user made. */
export const passiveCopies = (edges: readonly Edge[], member: Member): Member[] =>
  edges.flatMap(({ kind, newer, older }) => {
    if (kind !== "duplicate") return [];
    if (newer === member) return [older];
    return isUserMade(newer) ? [] : [newer];
  });

export const allCopies = (edges: readonly Edge[]): Member[] =>
  edges.flatMap(({ kind, newer, older }) => (kind === "duplicate" ? [newer, older] : []));

export class Family {
  readonly members: readonly Member[];
  readonly #stated = new Map<Member, Edge[]>();
  /** What a correction or an update implies for copies of its target, and for rival corrections. */
  readonly #implied = new Map<Member, Edge[]>();
  readonly #withdrawn: ReadonlySet<Member>;

  constructor(ledger: Ledger, member: Member) {
    const members = reachable([member], (next) => {
      const kin = sharingKey(ledger, next);
      const edges = [...statedEdges(ledger, next), ...twinEdges(next, kin)];
      this.#stated.set(next, edges);
      return [...kin, ...edges.flatMap(({ newer, older }) => [newer, older])];
    });
    this.members = [...members].toSorted(byRank);
    this.#withdrawn = new Set(
      this.members.filter(({ id }) => ledger.tagged(id).some((e) => is(e, "memory.withdrawn"))),
    );
    for (const older of this.members) {
      for (const edge of this.#edges(older)) {
        if (edge.older === older && replaces(edge)) this.#reachCopies(edge);
      }
    }
  }

  /** Every link that retires the memory. The first is the one to show. */
  retirements(member: Member): Edge[] {
    const retiring = (edges: readonly Edge[]) =>
      edges
        .filter(({ kind, older }) => older === member && kind !== "contradiction")
        .toSorted(
          (a, b) =>
            Number(isReinstatement(a)) - Number(isReinstatement(b)) ||
            compareText(a.newer.id, b.newer.id) ||
            compareText(a.kind, b.kind),
        );
    return [...retiring(this.#edges(member)), ...retiring(this.#implied.get(member) ?? [])];
  }

  /** The links by which the memory retires others. */
  retiredBy(member: Member): Edge[] {
    return this.#edges(member).filter(
      ({ kind, newer }) => newer === member && kind !== "contradiction",
    );
  }

  isWithdrawn(member: Member): boolean {
    return this.#withdrawn.has(member);
  }

  isRetired(member: Member): boolean {
    return this.isWithdrawn(member) || this.retirements(member).length > 0;
  }

  /** Whether the user has replaced it, or a copy of it. */
  wasCorrected(member: Member): boolean {
    return this.retirements(member).some(isUsersReplacement);
  }

  /** The memory and the duplicates that it stands for. */
  absorbed(member: Member): Member[] {
    const olderCopies = (next: Member) =>
      this.retiredBy(next).flatMap(({ kind, older }) => (kind === "duplicate" ? [older] : []));
    return [...reachable([member], olderCopies)].toSorted(byRank);
  }

  /** The copy that stands for the memory now, which is itself unless it is a duplicate. */
  representative(member: Member): Member {
    return this.#follow(member, ({ kind }) => kind === "duplicate");
  }

  /** The best account of the stretch of time that the memory describes. */
  corrected(member: Member): Member {
    return this.#follow(member, ({ kind }) => kind !== "update");
  }

  latest(member: Member): Member {
    return this.#follow(member, () => true);
  }

  /** Its earlier and later versions and itself, oldest first. */
  versions(member: Member): Member[] {
    const adjacent = (next: Member) =>
      this.#edges(next).flatMap((e) => (e.kind === "contradiction" ? [] : [e.newer, e.older]));
    return [...reachable([member], adjacent)].toSorted(byRank);
  }

  /** The memories that it is in open contradiction with. */
  rivals(member: Member): Member[] {
    if (this.isRetired(member)) return [];
    const others = this.absorbed(member).flatMap((copy) =>
      [...this.#edges(copy), ...(this.#implied.get(copy) ?? [])]
        .filter(({ kind }) => kind === "contradiction")
        .map(({ newer, older }) => this.representative(newer === copy ? older : newer)),
    );
    return unique(others)
      .filter((other) => other !== member && other.body && !this.isRetired(other))
      .toSorted(byRank);
  }

  #edges(member: Member): readonly Edge[] {
    return this.#stated.get(member) ?? [];
  }

  #follow(start: Member, allowed: (edge: Edge) => boolean): Member {
    const path = reachable([start], (member) => {
      const edges = this.retirements(member).filter((edge) => edge.newer.body && allowed(edge));
      const next = edges.find(isReinstatement) ?? edges[0];
      return next ? [next.newer] : [];
    });
    return [...path].at(-1) ?? start;
  }

  /** Any replacement retires earlier copies. Only the user's own contradicts later ones. */
  #reachCopies({ kind, newer: correction, older: target }: Edge): void {
    const imply = (edge: Edge) => {
      if (edge.kind === "contradiction" && !isUserMade(correction)) return;
      addTo(this.#implied, edge.newer, edge);
      addTo(this.#implied, edge.older, edge);
    };
    const passive = reachable([target], (next) => passiveCopies(this.#edges(next), next));
    for (const copy of reachable([target], (next) => allCopies(this.#edges(next)))) {
      if (copy !== target && copy !== correction) {
        const isReached = passive.has(copy) && (!correction.body || byRank(copy, correction) < 0);
        imply({ kind: isReached ? kind : "contradiction", newer: correction, older: copy });
      }
      for (const edge of this.#edges(copy)) {
        if (edge.older === copy && edge.newer !== correction && isUsersReplacement(edge)) {
          imply({ kind: "contradiction", newer: correction, older: edge.newer });
        }
      }
    }
  }
}

const isUsersReplacement = (edge: Edge): boolean => replaces(edge) && isUserMade(edge.newer);

/** Two stores that saved the same text under the same key saved one memory. */
const twinEdges = (member: Member, kin: readonly Member[]): Edge[] =>
  kin
    .filter((other) => other.body && other.body.text === member.body?.text)
    .map((other) =>
      byRank(other, member) > 0
        ? { kind: "duplicate", newer: other, older: member }
        : { kind: "duplicate", newer: member, older: other },
    );
