import { rethrow } from "./domain/errors.ts";

/** Made only as they are read. */
export const streamOfBytes = (chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> =>
  new ReadableStream(
    {
      async pull(controller) {
        const { done, value } = await chunks.next().catch(rethrow);
        if (done) controller.close();
        else controller.enqueue(value);
      },
      async cancel() {
        await chunks.return(undefined);
      },
    },
    { highWaterMark: 0 },
  );

export function streamOfText(parts: AsyncIterable<string>): ReadableStream<Uint8Array> {
  async function* encoded() {
    const utf8 = new TextEncoder();
    for await (const part of parts) yield utf8.encode(part);
  }
  return streamOfBytes(encoded());
}
