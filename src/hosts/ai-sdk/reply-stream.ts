import { isFailure, type StreamPart } from "./protocol.ts";

/**
 * Passes a stream on unchanged. A whole reply is kept before its end is announced, since a
 * serverless host may be frozen from then on.
 */
export function keepingReply(
  stream: ReadableStream<StreamPart>,
  keep: (text: string) => Promise<void>,
): ReadableStream<StreamPart> {
  // Parts may be interleaved, and an id may be used again once its part has ended.
  const texts: { id: unknown; text: string }[] = [];
  let hasFailed = false;
  return stream.pipeThrough(
    new TransformStream<StreamPart, StreamPart>({
      async transform(part, controller) {
        if (part.type === "text-start") texts.push({ id: part.id, text: "" });
        const open = part.type === "text-delta" && texts.findLast(({ id }) => id === part.id);
        if (open) open.text += String(part.delta);
        hasFailed ||= part.type === "error" || isFailure(part.finishReason);
        if (part.type === "finish" && !hasFailed)
          await keep(texts.map(({ text }) => text).join(""));
        controller.enqueue(part);
      },
    }),
  );
}
