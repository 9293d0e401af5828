import { Failure, reasonOf } from "../failure.ts";
import type { Io, Sink } from "../io.ts";
import { escapeLines } from "./escape.ts";
import { bad, type Canvas, caution, dim, hanging, type Line, render } from "./lines.ts";

const MAX_COLUMNS = 110;

/** Results go to stdout, and everything else to stderr. */
export class Output {
  readonly json: boolean;
  readonly #io: Io;
  #makeRoom = () => {};

  constructor(io: Io, { json }: { json: boolean }) {
    this.json = json;
    this.#io = io;
    // A failed write is handled where it is made. Unheard, this event would end the process.
    for (const sink of [io.stdout, io.stderr]) sink.on("error", () => {});
  }

  /** `clear` is called before anything is printed, to take a progress bar out of the way. */
  makeRoomWith(clear: () => void): void {
    this.#makeRoom = clear;
  }

  /** The library's result as it is, or a view of it for people. */
  async result(value: unknown, view: () => readonly Line[]): Promise<void> {
    await this.#write(
      this.json
        ? `${escapeLines(JSON.stringify(value ?? null, null, 2))}\n`
        : render(view(), this.#canvasOf(this.#io.stdout)),
    );
  }

  /** More of a result, for people, that had to be waited for. */
  async sequel(lines: readonly Line[]): Promise<void> {
    if (this.json || lines.length === 0) return;
    await this.#write(render(lines, this.#canvasOf(this.#io.stdout)));
  }

  /** One of an endless series, so JSON takes one line. Resolves to whether anyone is still reading. */
  item(value: unknown, view: () => readonly Line[]): Promise<boolean> {
    return this.#write(
      this.json
        ? `${escapeLines(JSON.stringify(value))}\n`
        : render(view(), this.#canvasOf(this.#io.stdout)),
    );
  }

  /** Text that reaches a pipe or a file byte for byte, and a terminal escaped. */
  async stream(bytes: ReadableStream<Uint8Array>): Promise<void> {
    const decoder = new TextDecoder();
    for await (const chunk of bytes) {
      const { isTTY } = this.#io.stdout;
      const shown = isTTY ? escapeLines(decoder.decode(chunk, { stream: true })) : chunk;
      if (!(await this.#write(shown))) return;
    }
  }

  /** Explains a result to people. A program finds the same in the JSON. */
  note(text: string): void {
    if (!this.json) this.#tell([hanging("", dim(text))]);
  }

  warn(text: string | undefined): void {
    if (text !== undefined) this.#tell([hanging(caution("warning: "), text)]);
  }

  fail({ code, message, details, advice }: Failure): void {
    if (this.json) {
      this.#io.stderr.write(
        `${escapeLines(JSON.stringify({ error: { code, message, details } }))}\n`,
      );
    } else if (code === "cancelled" || code === "declined") this.#tell([message]);
    else this.#tell([hanging(bad("error: "), message), ...advice]);
  }

  #tell(lines: readonly Line[]): void {
    this.#makeRoom();
    this.#io.stderr.write(render(lines, this.#canvasOf(this.#io.stderr)));
  }

  /** Resolves to whether anyone is still reading: `head` closing its pipe is no failure. */
  #write(chunk: string | Uint8Array): Promise<boolean> {
    this.#makeRoom();
    return new Promise<boolean>((resolve, reject) => {
      this.#io.stdout.write(chunk, (error) => (error ? reject(error) : resolve(true)));
    }).catch((error: NodeJS.ErrnoException) => {
      if (error.code === "EPIPE") return false;
      throw new Failure("file_unusable", `The result could not be written: ${reasonOf(error)}.`);
    });
  }

  #canvasOf({ isTTY = false, columns }: Sink): Canvas {
    const { NO_COLOR, TERM } = this.#io.env;
    return {
      hasColour: isTTY && !NO_COLOR && TERM !== "dumb",
      columns: isTTY ? Math.min(columns || MAX_COLUMNS, MAX_COLUMNS) : Infinity,
    };
  }
}
