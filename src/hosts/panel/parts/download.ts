const LINK_LIFE_MS = 60_000;

/** Reads it whole first, so that a failure is shown rather than saved as half a file. */
export async function download(
  stream: ReadableStream<Uint8Array>,
  name: string,
  extension: string,
  signal?: AbortSignal,
): Promise<void> {
  const parts: Blob[] = [];
  const sink = new WritableStream<Uint8Array>({
    write: (bytes) => void parts.push(new Blob([bytes as Uint8Array<ArrayBuffer>])),
  });
  await stream.pipeTo(sink, { signal });
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  const today = new Date().toISOString().slice(0, 10);
  Object.assign(document.createElement("a"), {
    href,
    download: `${name}-${today}.${extension}`,
  }).click();
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS);
}
