import type { Anthropic } from "@anthropic-ai/sdk";
import type { Model, ModelRequest } from "../../domain/ports/learning.ts";
import { invalidReply } from "./ask.ts";
import { type Endpoint, endpointOf, type ModelOptions } from "./endpoint.ts";
import { notThatApi } from "./failure.ts";
import { MAX_REPLY_TOKENS, servedModel, withSchema } from "./served.ts";

const ANTHROPIC = { baseUrl: "https://api.anthropic.com", keyVariable: "ANTHROPIC_API_KEY" };

type Settings = Pick<Anthropic.MessageCreateParams, "system" | "output_config">;

/**
 * A model behind Anthropic's Messages API.
 *
 * @example
 * const annals = await openAnnals({ model: anthropic({ model: "claude-haiku-4-5" }) });
 */
export function anthropic(options: ModelOptions): Model {
  const endpoint = endpointOf(options, ANTHROPIC);
  const { model } = endpoint;
  return servedModel(`anthropic:${model}`, endpoint, async () => {
    const { Anthropic: Client } = await import("@anthropic-ai/sdk");
    const client = new Client({ ...endpoint.clientOptions(), openTelemetry: false });

    const complete = async ({ prompt, signal }: ModelRequest, settings: Settings) => {
      const messages: Anthropic.MessageParam[] = [{ role: "user", content: prompt }];
      const body = { model, max_tokens: MAX_REPLY_TOKENS, messages, ...settings };
      return textOf(await client.messages.create(body, { signal }), endpoint);
    };
    return [
      (request) => complete(request, heldTo(request)),
      (request) => complete(request, { system: withSchema(request) }),
    ];
  });
}

const heldTo = ({ system, schema }: ModelRequest): Settings => ({
  system,
  output_config: { format: { type: "json_schema", schema } },
});

function textOf(message: Partial<Anthropic.Message> | null, endpoint: Endpoint): string {
  if (!Array.isArray(message?.content)) throw notThatApi(endpoint, "the Messages API");
  if (message.stop_reason === "max_tokens") throw invalidReply("was cut off at its length limit");
  if (message.stop_reason === "refusal") throw invalidReply("was a refusal");
  return message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
}
