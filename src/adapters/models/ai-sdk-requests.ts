import { AnnalsError } from "../../domain/errors.ts";
import type { Model, ModelRequest } from "../../domain/ports/learning.ts";
import type { AiSdkModel } from "./ai-sdk.ts";
import { invalidReply } from "./ask.ts";
import { MAX_REPLY_TOKENS, withSchema } from "./served.ts";

interface Reply {
  readonly content: readonly { readonly type: string; readonly text?: string }[];
  readonly finishReason: string | { readonly unified: string };
}

/** With which a server may be refusing structured output. */
const REFUSALS = new Set([400, 415, 422, 501]);

export function generatorOf(model: AiSdkModel, name: string): Model["generate"] {
  let isStructured = true;

  async function askEitherWay(request: ModelRequest): Promise<string> {
    if (isStructured) {
      try {
        return await ask(model, request, { type: "json", name: "reply", schema: request.schema });
      } catch (error) {
        if (!REFUSALS.has(statusOf(error) ?? 0)) throw error;
      }
    }
    const reply = await ask(model, request, { type: "text" });
    isStructured = false;
    return reply;
  }

  return (request) =>
    askEitherWay(request).catch((error: unknown) => {
      request.signal.throwIfAborted();
      throw error instanceof AnnalsError ? error : unavailable(error, name);
    });
}

async function ask(model: AiSdkModel, request: ModelRequest, responseFormat: object) {
  const options = {
    prompt: [
      // A provider with no structured output drops the schema, with only a warning.
      { role: "system", content: withSchema(request) },
      { role: "user", content: [{ type: "text", text: request.prompt }] },
    ],
    responseFormat,
    maxOutputTokens: MAX_REPLY_TOKENS,
    // A client may never remove its listener, so it gets a signal that ends with this request.
    abortSignal: AbortSignal.any([request.signal]),
    // A model wrapped in the middleware would have its own work observed, and learn without end.
    providerOptions: { annals: { recall: false, observe: false } },
  };
  const { content, finishReason } = (await model.doGenerate(options as never)) as Reply;
  const reason = typeof finishReason === "string" ? finishReason : finishReason.unified;
  if (reason === "length") throw invalidReply("was cut off at its length limit");
  if (reason === "content-filter") throw invalidReply("was a refusal");
  return content.map((part) => (part.type === "text" ? part.text : "")).join("");
}

function statusOf(error: unknown): number | undefined {
  const status = (error as { statusCode?: unknown } | undefined)?.statusCode;
  return typeof status === "number" ? status : undefined;
}

/** Keeps no message and no cause: they may repeat the key or the user's text, and are recorded. */
function unavailable(error: unknown, name: string): AnnalsError {
  const status = statusOf(error);
  const what = status ? `answered ${status}` : "gave no readable answer";
  const kind = error instanceof Error && /^\w{1,48}$/.test(error.name) ? ` (${error.name})` : "";
  return new AnnalsError(
    "model_unavailable",
    `${name} ${what}${kind}. Check the provider's key, address and quota, and the model's name.`,
    { details: status ? { status } : {} },
  );
}
