/**
 * A vacuum leaves deleted rows in a page's free space, and scraps of them in the padding of the rows
 * that come later. Zeroing both on the way to the disk costs nothing like the rewrite of a table.
 */

export const PAGE_BYTES = 8192;
const HEADER_BYTES = 24;
/** Where a page's header keeps `pd_lower`, `pd_upper` and `pd_special`. */
const [FREE_FROM, FREE_UNTIL, SPECIAL_FROM] = [12, 14, 16];
/** A pointer to a row has 15 bits of offset, 2 of flags and 15 of length. */
const [POINTER_BYTES, OFFSET_MASK, LENGTH_SHIFT] = [4, 0x7f_ff, 17];

/** A copy of a table's or an index's pages. */
export function withoutLeftovers(pages: Int8Array): Int8Array {
  const copy = pages.slice();
  for (let start = 0; start + PAGE_BYTES <= pages.length; start += PAGE_BYTES) {
    const end = start + PAGE_BYTES;
    clean(copy.subarray(start, end), pages.subarray(start, end));
  }
  return copy;
}

function clean(copy: Int8Array, page: Int8Array): void {
  const view = new DataView(page.buffer, page.byteOffset, PAGE_BYTES);
  const [from, until] = [view.getUint16(FREE_FROM, true), view.getUint16(FREE_UNTIL, true)];
  if (from < HEADER_BYTES || from > until || until > PAGE_BYTES) return;
  // Only a table's pages have no special area, and only they are sure to be pointers and rows.
  const isOfTable = view.getUint16(SPECIAL_FROM, true) === PAGE_BYTES;
  copy.fill(0, from, isOfTable ? PAGE_BYTES : until);
  if (!isOfTable) return;
  for (let at = HEADER_BYTES; at + POINTER_BYTES <= from; at += POINTER_BYTES) {
    const pointer = view.getUint32(at, true);
    const offset = pointer & OFFSET_MASK;
    const row = page.subarray(offset, offset + (pointer >>> LENGTH_SHIFT));
    if (row.length > 0) copy.set(row, offset);
  }
}
