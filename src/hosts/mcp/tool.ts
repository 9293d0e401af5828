import type { McpServer, ToolAnnotations } from "@modelcontextprotocol/server";
import { z } from "zod";
import { AnnalsError, toAnnalsError } from "../../domain/errors.ts";
import type { Scope } from "../../index.ts";

/** An error may quote what it was given, which can be of any length. */
const MAX_FAILURE_LENGTH = 1000;

interface Definition<Shape extends z.ZodRawShape> {
  readonly title: string;
  readonly description: string;
  readonly annotations: ToolAnnotations;
  readonly input: Shape;
  run(this: void, scope: Scope, input: z.output<z.ZodObject<Shape>>): Promise<string>;
}

export type Tool = (server: McpServer, open: () => Promise<Scope>) => void;

export const tool =
  <Shape extends z.ZodRawShape>(name: string, definition: Definition<Shape>): Tool =>
  (server, open) => {
    const { title, description, annotations, input, run } = definition;
    const schema = z.strictObject(input);
    // The SDK only lists the schema. Its own refusals would carry no code.
    const inputSchema = {
      "~standard": { ...schema["~standard"], validate: (value: unknown) => ({ value }) },
    };
    server.registerTool(
      name,
      { title, description, inputSchema, annotations: { ...annotations, openWorldHint: false } },
      async (given: unknown) => {
        try {
          const { data, error } = schema.safeParse(given);
          if (error) throw new AnnalsError("invalid_input", z.prettifyError(error));
          return { content: [{ type: "text", text: await run(await open(), data) }] };
        } catch (error) {
          return { isError: true, content: [{ type: "text", text: failureText(error) }] };
        }
      },
    );
  };

export function failureText(error: unknown): string {
  const { code, message, details } = toAnnalsError(error);
  const more = Object.keys(details).length > 0 ? `\n${JSON.stringify(details)}` : "";
  return `${code}: ${message}${more}`.slice(0, MAX_FAILURE_LENGTH).toWellFormed();
}
