import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type { Generate } from "../../domain/lifecycle/generate.ts";
import type { Model } from "../../domain/ports/learning.ts";
import type { Json } from "../../domain/ports/memory-runtime.ts";
import { isPlainObject } from "../../domain/values.ts";
import { ask, question } from "./ask.ts";

const TASK = `You maintain an assistant's memory. Write the content of one record from the records in "sources".
State only what they support. If there is a "current" record, yours replaces it: keep what still holds in it.
If there is a "validationError", your last answer was refused for that reason: put it right.`;

/** Generates the outputs of lifecycle operations with a language model. */
export const modelGenerator =
  (model: Model): Generate =>
  ({ operation, description, sources, recordType, schema, current, validationError, signal }) => {
    const isObject = isPlainObject(schema) && schema.type === "object";
    const asked = isObject ? schema : wrapped(schema);
    const task = [
      TASK,
      `The operation is ${operation}: ${description}`,
      `Your answer is a ${recordType} record, and must fit this JSON Schema: ${JSON.stringify(asked)}`,
    ].join("\n\n");
    const decode = (reply: unknown): Option.Option<unknown> => {
      if (!isPlainObject(reply)) return Option.none();
      if (isObject) return Option.some(reply);
      return "content" in reply ? Option.some(reply.content) : Option.none();
    };
    const input = { sources, current, validationError };
    return ask(model, { ...question(task, Schema.Unknown), schema: asked, decode }, input, {
      signal,
    });
  };

/** Structured output must be an object. The `$id` keeps the content's own `#` references working. */
const wrapped = (schema: Json) => ({
  type: "object",
  properties: { content: isPlainObject(schema) ? { $id: "content", ...schema } : schema },
  required: ["content"],
  additionalProperties: false,
});
