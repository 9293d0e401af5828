import { AnnalsError } from "../../domain/errors.ts";
import { quoted } from "../../domain/text.ts";
import { defined, isPlainObject } from "../../domain/values.ts";
import type { ContextOptions, ObserveInput, ScopeKeys } from "../../index.ts";

/** What one call may set, as `providerOptions: { annals: … }`, over the middleware's own. */
export type MemoryCallOptions = {
  /** Whose memory. It must come from your own session, never from a model or a request's body. */
  readonly scope?: ScopeKeys;
  /** Your id for the chat. It is needed unless `observe` is `false`. */
  readonly conversation?: string;
  /** `false` adds nothing to the prompt. */
  readonly recall?: boolean;
  /** `false` stores nothing. */
  readonly observe?: boolean;
  /** `false` stores the exchange, and learns nothing from it. */
  readonly learn?: boolean;
  /** The most that recalled text may take. The default is 1,000. */
  readonly maxTokens?: number;
  /** An IANA name, for "yesterday". */
  readonly timeZone?: string;
} & Pick<ContextOptions, "filter"> &
  Pick<ObserveInput, "metadata">;

export type MemoryMiddlewareOptions = MemoryCallOptions & {
  /** Told when memory fails. The call goes on without it. The default is `console.warn`. */
  readonly onError?: (error: AnnalsError) => unknown;
  /** How long a call waits for memory before it goes on. The default is 15 seconds. */
  readonly timeoutMs?: number;
};

const NAMES: Record<keyof MemoryCallOptions, true> = {
  scope: true,
  conversation: true,
  recall: true,
  observe: true,
  learn: true,
  maxTokens: true,
  timeZone: true,
  filter: true,
  metadata: true,
};

export const invalid = (message: string) => new AnnalsError("invalid_input", message);

/** Refuses what could make a privacy flag go unheard. The engine checks the other values. */
export function checkedSettings(given: unknown): MemoryCallOptions {
  if (!isPlainObject(given)) throw invalid("The options for memory must be an object.");
  for (const [name, value] of Object.entries(given)) {
    if (!Object.hasOwn(NAMES, name)) {
      throw invalid(`Unknown option ${quoted(name)}. Use ${Object.keys(NAMES).join(", ")}.`);
    }
    const isFlag = name === "recall" || name === "observe";
    if (isFlag && value !== undefined && typeof value !== "boolean") {
      throw invalid(`${name} must be true or false.`);
    }
  }
  return given;
}

/** An `undefined` scope or conversation is a slip: falling back could reach another user's. */
export function overlaid(defaults: MemoryCallOptions, own: MemoryCallOptions): MemoryCallOptions {
  const { scope, conversation } = { ...defaults, ...own };
  return { ...defaults, ...defined(own), scope, conversation };
}
