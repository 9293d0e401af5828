import type { OpenAI } from "openai";
import type { Model, ModelRequest } from "../../domain/ports/learning.ts";
import { invalidReply } from "./ask.ts";
import { type Endpoint, endpointOf, type ModelOptions } from "./endpoint.ts";
import { notThatApi } from "./failure.ts";
import { MAX_REPLY_TOKENS, servedModel, withSchema } from "./served.ts";

const OPENAI = { baseUrl: "https://api.openai.com/v1", keyVariable: "OPENAI_API_KEY" };

/** Steady, but not 0, at which a retry would repeat a bad reply. */
const TEMPERATURE = 0.2;
const SAMPLING = { temperature: TEMPERATURE, max_tokens: MAX_REPLY_TOKENS };

type Settings = Pick<OpenAI.ChatCompletionCreateParams, "response_format" | keyof typeof SAMPLING>;

/**
 * A model behind OpenAI's chat completions API: Ollama, llama.cpp, vLLM or OpenAI itself.
 *
 * @example
 * const model = openAiCompatible({ baseUrl: "http://localhost:11434/v1", model: "qwen3:8b" });
 * const annals = await openAnnals({ model });
 */
export function openAiCompatible(options: ModelOptions): Model {
  const endpoint = endpointOf(options, OPENAI);
  const { model } = endpoint;
  return servedModel(`openai:${model}`, endpoint, async () => {
    const { OpenAI: Client } = await import("openai");
    const client = new Client(endpoint.clientOptions());

    const complete = async (request: ModelRequest, settings: Settings) => {
      const isHeld = settings.response_format?.type === "json_schema";
      const messages: OpenAI.ChatCompletionMessageParam[] = [
        { role: "system", content: isHeld ? request.system : withSchema(request) },
        { role: "user", content: request.prompt },
      ];
      const { signal } = request;
      const body = { model, messages, ...settings };
      return textOf(await client.chat.completions.create(body, { signal }), endpoint);
    };
    return [
      (request) => complete(request, { ...heldTo(request), ...SAMPLING }),
      // Reasoning models refuse both sampling settings.
      (request) => complete(request, heldTo(request)),
      (request) => complete(request, { response_format: { type: "json_object" } }),
      (request) => complete(request, {}),
    ];
  });
}

const heldTo = ({ schema }: ModelRequest): Settings => ({
  response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
});

function textOf(completion: Partial<OpenAI.ChatCompletion> | null, endpoint: Endpoint): string {
  const choice = completion?.choices?.[0];
  if (!choice?.message) throw notThatApi(endpoint, "a chat completions API");
  if (choice.finish_reason === "length") throw invalidReply("was cut off at its length limit");
  if (choice.message.refusal) throw invalidReply("was a refusal");
  return choice.message.content ?? "";
}
