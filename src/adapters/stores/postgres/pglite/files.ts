/** What Emscripten's file system lacks for a store: fsync, and pages that keep no deleted rows. */
import { fsyncSync } from "node:fs";
import type { Runtime } from "./emscripten.ts";

const PAGE_BYTES = 8192;
const HEADER_BYTES = 24;
/** Where a page's header says that its free space starts and ends: `pd_lower` and `pd_upper`. */
const [FREE_FROM, FREE_UNTIL] = [12, 14];
/** A table or an index. The maps beside them, such as `16384_fsm`, have no such free space. */
const RELATION = /\/base\/\d+\/\d+(?:\.\d+)?$/;

export const CAN_SYNC_FOLDERS = process.platform !== "win32";

export function patchFiles({ FS, NODEFS }: Runtime, onWal: (bytes: number) => void): void {
  const { stream_ops: operations } = NODEFS;
  const { write } = operations;

  operations.fsync = ({ nfd, node }) => {
    if (CAN_SYNC_FOLDERS || !FS.isDir(node.mode)) NODEFS.tryFSOperation(() => fsyncSync(nfd!));
    return 0;
  };

  operations.write = (stream, heap, start, length, at) => {
    if (stream.path.includes("/pg_wal/")) onWal(length);
    if (!RELATION.test(stream.path) || at % PAGE_BYTES !== 0)
      return write(stream, heap, start, length, at);
    return write(stream, withoutLeftovers(heap.slice(start, start + length)), 0, length, at);
  };
}

/**
 * A vacuum leaves deleted rows in a page's free space. Zeroing that costs nothing like the rewrite
 * of a whole table, and Postgres does the same when it restores a page from the WAL.
 */
function withoutLeftovers(pages: Int8Array): Int8Array {
  const view = new DataView(pages.buffer);
  for (let page = 0; page + PAGE_BYTES <= pages.length; page += PAGE_BYTES) {
    const from = view.getUint16(page + FREE_FROM, true);
    const until = view.getUint16(page + FREE_UNTIL, true);
    if (from >= HEADER_BYTES && until <= PAGE_BYTES) pages.fill(0, page + from, page + until);
  }
  return pages;
}
