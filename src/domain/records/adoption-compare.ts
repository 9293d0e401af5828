/**
 * Each row is compared three ways: as the log has it, as it was last projected, and as it is. That
 * tells a table that is merely behind from one that another program changed.
 */
import type { Flaw } from "../chain-check.ts";
import type { Event } from "../events.ts";
import type { Address, Edit, Held, Row, TablePartition } from "../ports/record-tables.ts";
import { differing, faultOf, unadoptable } from "./adoption-checks.ts";
import type { LoggedRows } from "./adoption-logged.ts";
import { aliasOf, expiryIn, fingerprintOf, isCurrentDocument } from "./adoption-rows.ts";

export interface Compared {
  readonly alias: string;
  readonly address: Address;
  readonly event: Event | undefined;
  readonly ours: Row | undefined;
  readonly theirs: Row | undefined;
  readonly prints: Readonly<Record<"ours" | "marked" | "theirs", string | undefined>>;
  readonly verdict: "same" | "behind" | "differs";
}

/** What a projection does with differences: leaves them, ends an adoption of them, or undoes them. */
export type Policy = "keep" | "adopt" | "discard";

export function compare(logged: LoggedRows, held: Held): Compared[] {
  const { marks = [], rows = [] } = logged.clears ? {} : held;
  const markOf = new Map(marks.map((mark) => [mark.alias, mark]));
  const rowOf = new Map(rows.map((row) => [aliasOf(row.address), row]));
  const aliases = new Set([...logged.latest.keys(), ...markOf.keys(), ...rowOf.keys()]);
  return [...aliases].flatMap((alias) => {
    const { row: ours, event } = logged.latest.get(alias) ?? {};
    const [mark, theirs] = [markOf.get(alias), rowOf.get(alias)];
    const address = (ours ?? theirs ?? mark)?.address;
    if (!address) return [];
    const prints = {
      ours: fingerprintOf(ours),
      marked: mark?.fingerprint,
      theirs: fingerprintOf(theirs),
    };
    const sides = { alias, address, event, ours, theirs, prints };
    if (prints.ours === prints.theirs) return { ...sides, verdict: "same" };
    return { ...sides, verdict: isBehind(sides, logged) ? "behind" : "differs" };
  });
}

type Sides = Omit<Compared, "verdict">;

function isBehind(sides: Sides, logged: LoggedRows): boolean {
  const { alias, address, event, ours, prints } = sides;
  if (address.table === "sequences") return prints.ours !== prints.marked && isLowered(sides);
  if (!event) return false;
  const isUntouched = prints.theirs === prints.marked;
  if (isUntouched && prints.marked !== undefined) return true;
  if (ours)
    return event.seq > logged.through && (isUntouched || logged.hasAdopted(alias, prints.theirs));

  // An erasure takes even a row that was changed, unless it was not about the row that is there now.
  const { seq = Infinity, outcome } = logged.erasureOf(event) ?? {};
  const isRenewed =
    prints.marked !== undefined && expiryIn(prints.marked) !== expiryIn(prints.theirs);
  return seq > logged.through && outcome !== "adopted" && !(outcome === "expired" && isRenewed);
}

const isLowered = ({ ours, theirs }: Sides): boolean =>
  Number(theirs?.cells.next_ordinal ?? 0) < Number(ours?.cells.next_ordinal ?? 0);

/** Whether the log holds a write that the row never got. Expiry is no one's write. */
export const hasOwnWrite = ({ prints, ours, event }: Compared): boolean =>
  ours !== undefined && prints.ours !== prints.marked && event?.outcome !== "expired";

/** An adoption neither takes ordinals back nor erases a write that the deleter never saw. */
export const isPutBack = (row: Compared): boolean =>
  row.address.table === "sequences" ? isLowered(row) : !row.theirs && hasOwnWrite(row);

export function editsFor(compared: readonly Compared[], policy: Policy): Edit[] {
  const edits = compared.flatMap((each): Edit | [] => {
    const { alias, address, ours, theirs, prints, verdict } = each;
    const marking = { alias, address, fingerprint: prints.ours };
    const writing = { ...marking, row: { from: theirs?.cells, to: ours?.cells } };
    if (verdict === "behind") return writing;
    if (verdict === "differs" && (policy === "discard" || (policy === "adopt" && isPutBack(each))))
      return writing;
    if (prints.ours === prints.marked || (verdict === "differs" && ours)) return [];
    // Whoever deleted or archived a row may have left its vectors.
    return ours?.cells.archived_at || !(ours || theirs) ? writing : marking;
  });
  // A document makes way before another takes its place.
  const turnOf = ({ row }: Edit) => Number(isCurrentDocument(row?.to));
  return edits.toSorted((a, b) => turnOf(a) - turnOf(b));
}

export function flawOf(partition: TablePartition, row: Compared): Flaw {
  const { address, ours, theirs, prints } = row;
  const fault = theirs && faultOf(partition, theirs);
  if (fault) return unadoptable(partition, address, fault);
  if (!ours) return differing(partition, address, "is in the tables and not in the log");
  if (theirs) return differing(partition, address, "was changed in the tables");
  const how = prints.marked ? "was deleted from the tables" : "is in the log and not in the tables";
  return differing(partition, address, how);
}
