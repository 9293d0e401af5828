import type { EmbeddingProvider, EmbeddingSpace } from "../../domain/ports/knowledge-runtime.ts";
import { embedRequestIn, isSameModel, vectorIn } from "../../domain/wire/embedding.ts";
import { Malformed } from "../../domain/wire/shapes.ts";
import { unique } from "../../domain/values.ts";
import { type MayClose, type Method, serve, type ServeOptions } from "./serve.ts";

interface Offer {
  readonly advertised: EmbeddingSpace;
  /** As the provider named it. */
  readonly space: EmbeddingSpace;
}

/**
 * Serves an EmbeddingProvider until its host goes. `embed` is only asked for a space that
 * `initialize` gave, and its vector is checked against that space.
 *
 * @example
 * await serveEmbeddings({
 *   initialize: async () => ({ embedding_spaces: [mySpace] }),
 *   embed: ({ text }) => myVectorOf(text),
 * });
 */
export function serveEmbeddings(
  provider: EmbeddingProvider & MayClose,
  options: ServeOptions = {},
): Promise<void> {
  let offers: readonly Offer[] = [];
  const embed: Method = {
    async answer(payload) {
      const request = embedRequestIn(payload);
      const space = offers.find(({ advertised }) => isSameSpace(advertised, request))?.space;
      if (!space) throw mismatch(request, offers);
      const vector = await provider.embed({ ...request, provider: space.provider });
      return { vector: checked(Array.from(vector), space) };
    },
  };
  return serve(
    {
      service: "embedding",
      async initialize({ registry_id: id }) {
        offers = offersOf((await provider.initialize()).embedding_spaces, id);
        return { embedding_spaces: offers.map(({ advertised }) => advertised) };
      },
      methods: { embed },
      close: () => provider.close?.(),
    },
    options,
  );
}

/** Each space goes under the host's id for this provider too, which `memory.local.semantic` asks by. */
function offersOf(spaces: readonly EmbeddingSpace[], registryId: unknown): Offer[] {
  if (spaces.length === 0) throw new Error("It has no embedding space. Give at least one.");
  const offers = spaces.map((space) => ({ advertised: space, space }));
  if (typeof registryId !== "string") return offers;
  for (const space of spaces) {
    const alias = { ...space, provider: registryId };
    if (!offers.some(({ advertised }) => isSameSpace(advertised, alias)))
      offers.push({ advertised: alias, space });
  }
  return offers;
}

const isSameSpace = (a: EmbeddingSpace, b: EmbeddingSpace): boolean =>
  a.provider === b.provider && isSameModel(a, b);

const described = ({ provider, model, dimensions, normalized }: EmbeddingSpace): string =>
  `${provider} ${model} (${dimensions} dimensions, ${normalized ? "" : "not "}normalized)`;

const refusal = (code: string, message: string) => Object.assign(new Error(message), { code });

function mismatch(asked: EmbeddingSpace, offers: readonly Offer[]): Error {
  const served = unique(offers.map(({ space }) => described(space))).join(" or ");
  const message = `This provider does not serve ${described(asked)}. Ask for ${served}.`;
  return refusal("embedding_space_mismatch", message);
}

function checked(vector: readonly number[], space: EmbeddingSpace): readonly number[] {
  try {
    return vectorIn(vector, space);
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const message = `${space.model} gave no usable vector for this text: ${error.message}.`;
    throw refusal("malformed_embedding_response", message);
  }
}
