/** What Emscripten's file system lacks for a store: fsync, and pages that keep no deleted rows. */
import { fsyncSync } from "node:fs";
import type { Runtime } from "./emscripten.ts";
import { PAGE_BYTES, withoutLeftovers } from "./pages.ts";

/** A table or an index. The maps beside them, such as `16384_fsm`, are laid out otherwise. */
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
    return write(stream, withoutLeftovers(heap.subarray(start, start + length)), 0, length, at);
  };
}
