import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { FileAccess, Seekable } from "./file-access.ts";

/** Chunks are gathered to about this size, because each Blob costs the browser a round trip. */
const PIECE_BYTES = 2 ** 22;

/** A page has no paths. It holds a streamed zip in Blobs, which are outside its heap. */
export const browserFiles: FileAccess = {
  async expand(path) {
    throw new AnnalsError(
      "invalid_input",
      `A browser cannot read the path ${path}. Pass a File, a Blob or a stream instead.`,
    );
  },
  spool,
};

async function spool(chunks: AsyncIterable<Uint8Array>): Promise<Seekable> {
  const pieces: Blob[] = [];
  let [gathered, length] = [[] as Uint8Array<ArrayBuffer>[], 0];
  for await (const chunk of chunks) {
    // Copied, because a source may fill the same buffer again.
    gathered.push(new Uint8Array(chunk));
    length += chunk.length;
    if (length < PIECE_BYTES) continue;
    const piece = new Blob(gathered);
    // Reading waits until the browser has taken the bytes, and fails if it had no room for them.
    await bytesOf(piece.slice(-1));
    pieces.push(piece);
    [gathered, length] = [[], 0];
  }

  let whole = new Blob([...pieces.splice(0), ...gathered]);
  return {
    size: whole.size,
    read: (offset, count) => bytesOf(whole.slice(offset, offset + count)),
    async close() {
      whole = new Blob();
    },
  };
}

async function bytesOf(blob: Blob): Promise<Uint8Array> {
  try {
    return new Uint8Array(await blob.arrayBuffer());
  } catch (cause) {
    throw new AnnalsError(
      "import_unreadable",
      `The browser cannot keep a temporary copy of a stream or zip (${messageOf(cause)}). Pass it as a File, which needs no copy.`,
      { cause },
    );
  }
}
