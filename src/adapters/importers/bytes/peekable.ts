import { FileFault } from "../problems.ts";
import { concat } from "./chunks.ts";

/** A stream whose start can be looked at before it is read. Its owner closes it. */
export class Peekable implements AsyncIterable<Uint8Array> {
  readonly #rest: AsyncIterator<Uint8Array>;
  #head: Uint8Array = new Uint8Array();
  #fault: FileFault | undefined;

  constructor(chunks: AsyncIterable<Uint8Array>) {
    this.#rest = chunks[Symbol.asyncIterator]();
  }

  /** The first bytes: enough of them, or all there are. */
  async peek(isEnough: (head: Uint8Array) => boolean): Promise<Uint8Array> {
    while (!isEnough(this.#head)) {
      if (this.#fault) throw this.#fault;
      const next = await this.#rest.next();
      if (next.done) break;
      this.#head = concat([this.#head, next.value]);
    }
    return this.#head;
  }

  /** At most so many bytes. A fault among them waits its turn, so that what precedes it is read. */
  async peekUpTo(count: number): Promise<Uint8Array> {
    await this.peek(({ length }) => length >= count).catch((error: unknown) => {
      if (!(error instanceof FileFault)) throw error;
      this.#fault = error;
    });
    return this.#head.subarray(0, count);
  }

  skip(peekedBytes: number): void {
    this.#head = this.#head.subarray(peekedBytes);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Uint8Array> {
    yield this.#head;
    if (this.#fault) throw this.#fault;
    for (let next = await this.#rest.next(); !next.done; next = await this.#rest.next()) {
      yield next.value;
    }
  }

  async close(): Promise<void> {
    await this.#rest.return?.();
  }
}
