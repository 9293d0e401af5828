/** Deflate expands at most about a thousandfold, so this bounds the output that one step holds. */
const stepBytes = 16 * 1024;

/**
 * Inflates as far as the data allows and then ends; a checksum tells whether that was all.
 *
 * Piping would not do. A web stream that fails drops the output it has queued, which is what a
 * cut-off zip has to offer, and Node's `DecompressionStream` lets a pipe run far ahead of its
 * reader. So output is taken eagerly, and input is fed a step at a time.
 */
export async function* inflate(packed: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const writer = writable.getWriter();
  const reader = readable.getReader();
  const output: Uint8Array[] = [];
  const stop = () => false;

  const collect = async () => {
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      output.push(next.value);
    }
  };
  const ended = collect().then(stop, stop);

  try {
    for await (const step of inSteps(packed)) {
      const wantsMore = await Promise.race([ended, writer.write(step).then(() => true, stop)]);
      yield* output.splice(0);
      if (!wantsMore) break;
    }
    void writer.close().catch(stop);
    await ended;
    yield* output.splice(0);
  } finally {
    await reader.cancel().catch(stop);
  }
}

async function* inSteps(chunks: AsyncIterable<Uint8Array>) {
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; offset += stepBytes) {
      yield chunk.slice(offset, offset + stepBytes);
    }
  }
}
