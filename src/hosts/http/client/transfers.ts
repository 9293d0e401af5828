import { AnnalsError } from "../../../domain/errors.ts";
import type { Step } from "../protocol.ts";
import type { Connection } from "./connection.ts";

/** Asked for at its first read. It fails, and does not just end, if the server breaks off. */
export function download(connection: Connection, path: string, fields: object) {
  const cancelling = new AbortController();
  const { signal } = cancelling;
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  return new ReadableStream<Uint8Array>(
    {
      async pull(controller) {
        reader ??= (await connection.post(path, fields, signal)).body?.getReader();
        if (!reader) throw connection.lost();
        const { done, value } = await connection.guard(reader.read(), signal);
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => cancelling.abort(),
    },
    { highWaterMark: 0 },
  );
}

interface Following<Progress> {
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** A browser sends a form's files from the disk, without loading them. */
export async function upload<Progress, Report>(
  connection: Connection,
  path: string,
  fields: object,
  files: readonly unknown[],
  { onProgress, signal, ...options }: Following<Progress>,
): Promise<Report> {
  const form = new FormData();
  form.append("request", JSON.stringify({ ...fields, options }));
  for (const file of files) {
    if (file instanceof Blob) form.append("file", file);
    else throw new AnnalsError("invalid_input", "Only a File or a Blob can be sent to a server.");
  }

  const response = await connection.post(path, form, signal);
  for await (const step of connection.lines<Step>(response, signal)) {
    if ("error" in step) throw connection.errorOf(step.error);
    if ("result" in step) return step.result as Report;
    onProgress?.(step.progress as Progress);
  }
  throw connection.lost();
}
