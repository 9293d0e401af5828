const CACHE_NAME = "annals-models";

/**
 * The Cache API is missing on insecure pages, refused in some private windows, and can be full.
 * Each costs only another download, so none is an error.
 */
async function inCache<T>(use: (cache: Cache) => Promise<T>): Promise<T | undefined> {
  try {
    return await use(await caches.open(CACHE_NAME));
  } catch {
    return undefined;
  }
}

export const readCached = (url: string): Promise<ArrayBuffer | undefined> =>
  inCache(async (cache) => (await cache.match(url))?.arrayBuffer());

export const writeCached = (url: string, bytes: ArrayBuffer): Promise<void> =>
  inCache((cache) => cache.put(url, new Response(bytes)));

export const dropCached = (url: string): Promise<unknown> => inCache((cache) => cache.delete(url));
