/** The OpenAPI description of both modes, made from the tables that the handlers run on. */
import * as Schema from "effect/Schema";
import { statelessPath } from "../../../adapters/remote/protocol.ts";
import { Keys } from "../../../inputs.ts";
import { type Call, ENGINE_CALLS, enginePath, SCOPE_CALLS, scopePath } from "../protocol.ts";
import { SUBSCRIBE_PATH } from "../protocol.ts";
import { type Description, ENGINE_DESCRIPTIONS, SCOPE_DESCRIPTIONS } from "./calls.ts";
import { STATELESS_DESCRIPTIONS } from "./calls.ts";
import { JsonSchemas } from "./json-schemas.ts";
import { Change, Failure } from "./results.ts";

interface Operation extends Description {
  readonly path: string;
  readonly tag: keyof typeof TAGS;
  readonly style: Call["style"] | "feed";
}

const TAGS = {
  scope: "The calls of one scope, from `annals serve`. The token must reach that scope.",
  engine: "Calls across scopes, from `annals serve`. The token must reach all that they cover.",
  stateless: "Help for devices that keep their own store, from `annals serve --stateless`.",
};

const entriesOf = <Table extends object>(table: Table) =>
  Object.entries(table) as [keyof Table & string, Table[keyof Table]][];

const operations = (): Operation[] => [
  ...entriesOf(SCOPE_CALLS).map(([name, { style }]): Operation => {
    const { fields, ...rest } = SCOPE_DESCRIPTIONS[name];
    return {
      ...rest,
      fields: { scope: Keys, ...fields },
      path: scopePath(name),
      tag: "scope",
      style,
    };
  }),
  ...entriesOf(ENGINE_CALLS).map(([name, { style }]): Operation => {
    return { ...ENGINE_DESCRIPTIONS[name], path: enginePath(name), tag: "engine", style };
  }),
  {
    summary: "Follow changes in the scopes within reach",
    fields: {},
    result: Change,
    path: SUBSCRIBE_PATH,
    tag: "engine",
    style: "feed",
  },
  ...entriesOf(STATELESS_DESCRIPTIONS).map(([name, description]): Operation => {
    return { ...description, path: statelessPath(name), tag: "stateless", style: "json" };
  }),
];

const content = (type: string, schema: unknown) => ({ content: { [type]: { schema } } });

function requestBodyOf({ fields, style }: Operation, schemas: JsonSchemas) {
  const schema =
    Object.keys(fields).length === 0
      ? { type: "object", additionalProperties: false }
      : schemas.of(Schema.Struct(fields), "request");
  if (style !== "upload")
    return { required: "required" in (schema as object), ...content("application/json", schema) };
  const file = { type: "array", items: { type: "string", format: "binary" }, minItems: 1 };
  return {
    required: true,
    description: "`request` comes first, and has no file name.",
    content: {
      "multipart/form-data": {
        schema: {
          type: "object",
          properties: { request: schema, file },
          required: ["request", "file"],
        },
        encoding: { request: { contentType: "application/json" } },
      },
    },
  };
}

function successOf({ style, result, progress }: Operation, schemas: JsonSchemas) {
  const answer = (description: string, type: string, schema: Schema.Top) => ({
    description,
    ...content(type, schemas.of(schema, "response")),
  });
  if (!result) {
    const description = "The file. A failure midway breaks the connection.";
    return { description, content: { "application/octet-stream": {} } };
  }
  if (style === "feed") return answer("One of these on each line.", "application/x-ndjson", result);
  const whole = Schema.Struct({ result });
  if (!progress) return answer("The result.", "application/json", whole);
  return answer(
    "One of these on each line: any progress, then the result or an error. The lines start once writing has. An upload that is refused before then gets a 4xx.",
    "application/x-ndjson",
    Schema.Union([Schema.Struct({ progress }), whole, Failure]),
  );
}

function describe() {
  const schemas = new JsonSchemas();
  const failure = content("application/json", schemas.of(Failure, "response"));
  const paths = operations().map((operation) => {
    const { path, tag, summary } = operation;
    const name = path.split("/").at(-1);
    const post = {
      operationId: `${tag}_${name}`,
      tags: [tag],
      summary,
      requestBody: requestBodyOf(operation, schemas),
      responses: {
        200: successOf(operation, schemas),
        429: { $ref: "#/components/responses/RateLimited" },
        default: { $ref: "#/components/responses/Failed" },
      },
    };
    return [path, { post }] as const;
  });
  const retryAfter = { description: "Seconds to wait.", schema: { type: "integer" } };
  return {
    openapi: "3.1.0",
    info: { title: "Annals", version: "1", summary: "Long-term memory for AI assistants." },
    tags: entriesOf(TAGS).map(([name, description]) => ({ name, description })),
    security: [{ token: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      responses: {
        Failed: { description: "`code` is stable, and `message` names the cause.", ...failure },
        RateLimited: {
          description: "Too many requests.",
          headers: { "Retry-After": retryAfter },
          ...failure,
        },
      },
      schemas: schemas.named,
    },
  };
}

let text: string | undefined;

export const openApiText = (): string => (text ??= `${JSON.stringify(describe(), null, 2)}\n`);
