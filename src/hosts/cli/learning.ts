/** Turns the global options about learning into the library's. */
import type { Model, OpenOptions } from "../../index.ts";
import { anthropic, openAiCompatible } from "../../models.ts";
import { isAnnalsError, misuse } from "./failure.ts";
import type { Io } from "./io.ts";

export interface LearningFlags {
  readonly model?: string;
  readonly modelUrl?: string;
  readonly extractor?: "none";
  readonly judge?: "none";
  readonly summariser?: "none";
  readonly spokenErasure: boolean;
}

export interface Learning {
  readonly options: Pick<OpenOptions, "extractor" | "judge" | "summariser" | "spokenErasure"> & {
    readonly model?: Model | undefined;
  };
  /** Why the model could only fail, if that is known before it is asked. */
  readonly obstacle: string | undefined;
}

const VENDORS = new Map([
  ["openai", { connect: openAiCompatible, keyVariable: "OPENAI_API_KEY" }],
  ["anthropic", { connect: anthropic, keyVariable: "ANTHROPIC_API_KEY" }],
]);

export function learningOf(flags: LearningFlags, env: Io["env"]): Learning {
  const { model, obstacle } = modelOf(flags, env);
  return {
    options: {
      model,
      extractor: flags.extractor && false,
      judge: flags.judge && false,
      summariser: flags.summariser && false,
      spokenErasure: flags.spokenErasure,
    },
    obstacle,
  };
}

function modelOf(flags: LearningFlags, env: Io["env"]): { model?: Model; obstacle?: string } {
  const variable = (name: string) => env[name]?.trim() || undefined;
  const choice = flags.model ?? variable("ANNALS_MODEL") ?? "none";
  if (flags.modelUrl !== undefined) checkUrlArgument(flags.modelUrl);
  if (choice === "none") {
    if (flags.modelUrl !== undefined) throw misuse("--model-url needs --model, to name the model.");
    return {};
  }

  const [, api = "", name = ""] = /^(\w+):(\S.*)$/.exec(choice) ?? [];
  const vendor = VENDORS.get(api);
  if (!vendor) throw misuse("--model and ANNALS_MODEL take openai:NAME, anthropic:NAME or none.");
  const baseUrl = flags.modelUrl ?? variable("ANNALS_MODEL_URL");
  // A vendor's key is for its own service, and no other server gets it.
  const apiKey =
    variable("ANNALS_MODEL_KEY") ??
    (baseUrl === undefined ? variable(vendor.keyVariable) : undefined);
  try {
    const model = vendor.connect({ model: name, baseUrl, apiKey });
    if ((baseUrl ?? apiKey) !== undefined) return { model };
    const obstacle =
      `${choice} needs a key in ANNALS_MODEL_KEY or ${vendor.keyVariable}, ` +
      "or a server of your own in --model-url.";
    return { model, obstacle };
  } catch (error) {
    if (!isAnnalsError(error)) throw error;
    const urlSource = flags.modelUrl === undefined ? "ANNALS_MODEL_URL" : "--model-url";
    throw misuse(error.message.replace("`baseUrl`", urlSource).replace("`apiKey`", "The key"));
  }
}

/** Other users of the machine can read a process's arguments. */
function checkUrlArgument(url: string): void {
  const { username, password } = URL.canParse(url) ? new URL(url) : {};
  if (username || password) {
    throw misuse("Put an address that holds a password in ANNALS_MODEL_URL, not in an argument.");
  }
}
