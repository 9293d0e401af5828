import { chunksOf } from "../../adapters/importers/bytes/chunks.ts";
import type { Seekable } from "../../adapters/importers/file-access.ts";
import { streamOfBytes } from "../../streams.ts";

/**
 * An upload as the engine reads a `File`: by name, size, slice and stream. `openAsBlob` would need
 * it to have a path, and a file with a path outlives a crash.
 */
export class SpooledFile extends File {
  readonly #spool: Seekable;
  readonly #start: number;
  readonly #end: number;

  constructor(name: string, spool: Seekable, start = 0, end = spool.size) {
    super([], name);
    this.#spool = spool;
    this.#start = start;
    this.#end = end;
  }

  override get size(): number {
    return this.#end - this.#start;
  }

  override slice(start = 0, end = this.size): SpooledFile {
    const place = (offset: number) =>
      this.#start + (offset < 0 ? Math.max(this.size + offset, 0) : Math.min(offset, this.size));
    return new SpooledFile(
      this.name,
      this.#spool,
      place(start),
      Math.max(place(start), place(end)),
    );
  }

  override stream() {
    const chunks = chunksOf(this.#spool, this.#start, this.#end);
    return streamOfBytes(chunks) as ReadableStream<Uint8Array<ArrayBuffer>>;
  }

  override async bytes(): Promise<Uint8Array<ArrayBuffer>> {
    return new Uint8Array(await this.#spool.read(this.#start, this.size));
  }

  override async arrayBuffer(): Promise<ArrayBuffer> {
    return (await this.bytes()).buffer;
  }

  override async text(): Promise<string> {
    return new TextDecoder().decode(await this.bytes());
  }
}
