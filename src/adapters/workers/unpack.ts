import type { PackedWorker } from "./protocol.ts";

export async function unpack(
  assets: PackedWorker["assets"],
  name: string,
): Promise<Uint8Array<ArrayBuffer>> {
  const packed = assets[name];
  if (packed === undefined) throw new Error(`its generator lists no asset named ${name}`);
  // Fetching a data: URL would be shorter, but a page's connect-src may forbid it.
  const binary = atob(packed);
  const gzipped = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) gzipped[i] = binary.charCodeAt(i);
  const bytes = new Response(gzipped).body!.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(bytes).arrayBuffer());
}
