/** Turns what another program did to one partition's rows into events. */
import type { Circumstances, Draft } from "../commands/decision.ts";
import type { Event } from "../events.ts";
import type { Cells, Row, TablePartition } from "../ports/record-tables.ts";
import { compareText } from "../text.ts";
import { addTo } from "../values.ts";
import { faultOf, unadoptable } from "./adoption-checks.ts";
import { type Compared, hasOwnWrite, isPutBack } from "./adoption-compare.ts";
import type { LoggedRows } from "./adoption-logged.ts";
import { nothingAdopted } from "./adoption-report.ts";
import { adoptedVersion, isCurrentDocument } from "./adoption-rows.ts";
import { instantOf, timestampOf } from "./encodings.ts";
import type { Shelves } from "./shelves.ts";

export interface Findings {
  readonly partition: TablePartition;
  readonly logged: LoggedRows;
  readonly shelves: Shelves;
  readonly compared: readonly Compared[];
}

interface Version {
  readonly row: Row;
  readonly event: Pick<Event, "key" | "revision"> | undefined;
}

/**
 * A row always enters the log as it was found, before whatever settles its clash. So nothing is
 * lost, and the projection knows that it may write over the row, even after a crash.
 */
export class Adoption {
  readonly report = nothingAdopted();
  readonly events: Draft[] = [];
  /** The keys of what was deleted. */
  readonly erased: string[] = [];
  readonly #findings: Findings;
  readonly #circumstances: Circumstances;
  /** By alias: the log as this adoption leaves it. */
  readonly #latest = new Map<string, Version>();
  /** By space. */
  readonly #nextOrdinal = new Map<string, number>();
  readonly #numbered = new Set<string>();
  readonly #renumbered = new Set<string>();

  constructor(findings: Findings, circumstances: Circumstances) {
    this.#findings = findings;
    this.#circumstances = circumstances;
    for (const [space, { next }] of findings.shelves.ordinals) this.#nextOrdinal.set(space, next);
    for (const { alias, ours, event } of findings.compared)
      if (ours) this.#latest.set(alias, { row: ours, event });

    const differences = findings.compared
      .filter((each) => each.verdict === "differs" && this.#isSound(each))
      .toSorted((a, b) => inOrderWritten(a.theirs?.cells, b.theirs?.cells));
    for (const { address, theirs } of differences) {
      const next = Number(theirs?.cells.next_ordinal ?? Number(theirs?.cells.ordinal ?? -1) + 1);
      this.#nextOrdinal.set(address.name, Math.max(next, this.#nextOrdinal.get(address.name) ?? 0));
    }
    for (const difference of differences) this.#adopt(difference);
    this.#settleDocuments();
  }

  #isSound({ address, theirs }: Compared): boolean {
    const { partition } = this.#findings;
    const fault = theirs && faultOf(partition, theirs);
    if (fault) this.report.problems.push(unadoptable(partition, address, fault));
    return !fault;
  }

  #adopt(difference: Compared): void {
    const { alias, address, event, ours, theirs, prints } = difference;
    if (isPutBack(difference)) {
      this.report.restored++;
      if (address.table !== "sequences" && prints.marked) this.report.clashes++;
      return;
    }
    if (!theirs) {
      this.report.deleted++;
      this.erased.push(event!.key!);
      this.#latest.delete(alias);
      return;
    }
    this.report[ours ? "changed" : "added"]++;
    if (address.table === "sequences") {
      this.events.push({
        type: "ordinal.taken",
        id: this.#circumstances.newId(),
        origin: "import",
        space: address.name,
        ordinal: Number(theirs.cells.next_ordinal) - 1,
        body: null,
      });
      return;
    }
    this.#write(alias, this.#withFreeOrdinal(difference, theirs));
    if (!ours || !hasOwnWrite(difference)) return;
    this.report.clashes++;
    if (updatedAt(ours) >= updatedAt(theirs)) this.#write(alias, ours);
  }

  /** The new records that follow one that moves to the end move too, and so keep their order. */
  #withFreeOrdinal({ alias, ours }: Compared, row: Row): Row {
    const { name: space } = row.address;
    const { ordinal } = row.cells;
    if (typeof ordinal !== "number" || ordinal === ours?.cells.ordinal) return row;
    const place = `${ordinal} ${space}`;
    const holder = this.#findings.logged.holderOf(space, ordinal) ?? alias;
    if (holder === alias && !this.#numbered.has(place) && !this.#renumbered.has(space)) {
      this.#numbered.add(place);
      return row;
    }
    this.report.clashes++;
    this.#renumbered.add(space);
    const next = this.#nextOrdinal.get(space)!;
    this.#nextOrdinal.set(space, next + 1);
    return { ...row, cells: { ...row.cells, ordinal: next } };
  }

  /** The one written last stays current, and of two at one time the log's own. */
  #settleDocuments(): void {
    const bySpace = new Map<string, [alias: string, row: Row][]>();
    for (const [alias, { row }] of this.#latest)
      if (isCurrentDocument(row.cells)) addTo(bySpace, row.address.name, [alias, row]);
    const at = timestampOf(this.#circumstances.now);
    for (const rivals of bySpace.values()) {
      const [, ...older] = rivals.toSorted(([, a], [, b]) => updatedAt(b) - updatedAt(a));
      for (const [alias, row] of older) {
        this.report.clashes++;
        this.#write(alias, { ...row, cells: { ...row.cells, updated_at: at, archived_at: at } });
      }
    }
  }

  #write(alias: string, row: Row): void {
    const event = adoptedVersion(row, this.#latest.get(alias)?.event, this.#circumstances.newId);
    this.events.push(event);
    this.#latest.set(alias, { row, event });
  }
}

const updatedAt = ({ cells }: Row): number => instantOf(String(cells.updated_at));

const inOrderWritten = (a: Cells = {}, b: Cells = {}): number =>
  Number(a.ordinal ?? -1) - Number(b.ordinal ?? -1) ||
  compareText(String(a.created_at ?? ""), String(b.created_at ?? ""));
