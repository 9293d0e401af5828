/** Chooses what writes the output of `consolidate` and `transform` operations. */
import type { Generate } from "../actors/lifecycle/index.ts";
import type { Config } from "../adapters/agentpm/workspace/config.ts";
import { anthropic } from "../adapters/models/anthropic.ts";
import { modelGenerator } from "../adapters/models/generator.ts";
import { openAiCompatible } from "../adapters/models/openai.ts";
import { messageOf } from "../domain/errors.ts";
import type { Model } from "../domain/ports/learning.ts";
import { quoted } from "../domain/text.ts";
import type { WorkspaceOptions } from "./options.ts";
import type { ModelProvider } from "./providers.ts";
import { own, type Registry } from "./registry.ts";

export interface Generation {
  readonly generate?: Generate | undefined;
  readonly destination?: string | undefined;
  /** Why the config's model gave no `generate`. */
  readonly whyNoGenerator?: string | undefined;
  /** Why the model's provider is not ready, if it is not. This starts its process, if it has one. */
  obstacle(): Promise<string | undefined>;
}

interface Vendor {
  readonly connect: typeof anthropic;
  readonly keyVariable?: string;
  readonly baseUrl?: string;
}

const VENDORS: Record<string, Vendor> = {
  openai: { connect: openAiCompatible, keyVariable: "OPENAI_API_KEY" },
  anthropic: { connect: anthropic, keyVariable: "ANTHROPIC_API_KEY" },
  ollama: { connect: openAiCompatible, baseUrl: "http://localhost:11434/v1" },
};

const using = (generate?: Generate): Generation => ({ generate, obstacle: async () => undefined });

const usingModel = (model: Model): Generation => ({
  ...using(modelGenerator(model)),
  destination: model.destination,
});

export function generationOf(
  { generate, model }: WorkspaceOptions,
  { model: configured, file }: Config,
  registry: Registry,
): Generation {
  if (generate) return using(generate);
  if (model) return usingModel(model);
  if (model === false || !configured) return using();
  if (registry.has("models", configured.provider)) return registered(configured, registry);
  try {
    return usingModel(vendorModel(configured));
  } catch (error) {
    return {
      ...using(),
      whyNoGenerator: `${file.path}: model cannot be used. ${messageOf(error)}`,
    };
  }
}

function registered({ provider }: NonNullable<Config["model"]>, registry: Registry): Generation {
  const find = (): Promise<Model & Partial<ModelProvider>> => registry.get("models", provider);
  return {
    generate: async (request) => modelGenerator(await find())(request),
    obstacle: () =>
      find()
        .then((model) => model.initialize?.())
        .then(() => undefined, messageOf),
  };
}

function vendorModel({ provider, model, options }: NonNullable<Config["model"]>): Model {
  const vendor = own(VENDORS, provider);
  if (!vendor) {
    const known = Object.keys(VENDORS).join(", ");
    throw new Error(`${quoted(provider)} is none of ${known}, and is not in providers.models.`);
  }
  const { connect, keyVariable } = vendor;
  const baseUrl = options?.base_url ?? vendor.baseUrl;
  if (typeof baseUrl === "string") return connect({ model, baseUrl });
  if (baseUrl !== undefined) throw new Error("Its options.base_url must be an address.");
  if (keyVariable && process.env[keyVariable]?.trim()) return connect({ model });
  throw new Error(`It needs a key in ${keyVariable}.`);
}
