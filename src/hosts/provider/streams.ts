import process from "node:process";
import { addAbortSignal, type Readable, type Writable } from "node:stream";
import { type Line, LineSplitter, MAX_FRAME_BYTES } from "../../domain/wire/lines.ts";

/** Ends with the stream, or when `signal` aborts. */
export async function* linesOf(input: Readable, signal?: AbortSignal): AsyncGenerator<Line> {
  const splitter = new LineSplitter(MAX_FRAME_BYTES);
  const chunks: AsyncIterable<Uint8Array | string> = signal ? addAbortSignal(signal, input) : input;
  try {
    for await (const chunk of chunks)
      yield* splitter.push(typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk);
    yield* splitter.end();
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}

export interface FrameOutput {
  /** Resolves to false once the host has stopped reading. */
  send(line: string): Promise<boolean>;
  release(): void;
}

/** One stray line on stdout fails a request, so whatever else is printed there goes to `log`. */
export function claim(output: Writable, log: Writable): FrameOutput {
  const write = output.write.bind(output);
  const isStdout = output === process.stdout;
  // The failed write reports it.
  const ignore = () => {};
  output.on("error", ignore);
  if (isStdout) output.write = log.write.bind(log);
  return {
    send: (line) => new Promise((resolve) => write(line, (error) => resolve(!error))),
    release() {
      if (isStdout) output.write = write;
      if (!output.errored) output.off("error", ignore);
    },
  };
}
