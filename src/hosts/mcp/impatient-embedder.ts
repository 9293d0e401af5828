import { AnnalsError, type Embedder } from "../../index.ts";

/** Enough to load a model from disk, and not to download one. */
const LOAD_WAIT_MS = 2000;

/** Lets a query go on by words alone while the model is on its way. Loading carries on meanwhile. */
export function impatient(embedder: Embedder): Embedder {
  let loading: Promise<void> | undefined;
  let isLoaded = false;

  function loadOrGiveUp(): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(stillLoading()), LOAD_WAIT_MS).unref();
      // Not under the query's signal, which would stop the download as the query gives up.
      const { signal } = new AbortController();
      void embedder
        .embed(["ready"], { purpose: "query", signal })
        .then(() => void (isLoaded = true))
        .then(resolve, reject)
        .finally(() => {
          clearTimeout(timer);
          loading = undefined;
        });
    });
  }

  return {
    id: embedder.id,
    async embed(texts, options) {
      if (options.purpose === "query" && !isLoaded) await (loading ??= loadOrGiveUp());
      return embedder.embed(texts, options);
    },
  };
}

const stillLoading = () =>
  new AnnalsError("embedder_unavailable", "The embedding model is still loading.");
