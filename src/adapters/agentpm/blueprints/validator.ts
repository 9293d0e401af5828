/** JSON Schema 2020-12, by ajv. As in the draft, `format` and unknown keywords only annotate. */
import { Ajv2020, type AnySchema, type ErrorObject } from "ajv/dist/2020.js";
import { messageOf } from "../../../domain/errors.ts";
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { type FieldPath, type FileRef, fileError } from "../files/errors.ts";
import { asDrafted, DRAFT_KEYWORDS } from "./ajv-differences.ts";
import { isObject, regExpOf, type SchemaNode, stepsOf } from "./schema-graph.ts";

const DRAFT = "https://json-schema.org/draft/2020-12/schema";

const OPTIONS = {
  strict: false,
  validateFormats: false,
  ownProperties: true,
  logger: false,
} as const;

/** Shared, because compiling the meta-schema costs more than all the rest of loading a package. */
let metaValidator: Ajv2020 | undefined;

export function checkIsSchema(file: FileRef, schema: Json): void {
  const draft = isObject(schema) ? (schema.$schema ?? DRAFT) : DRAFT;
  if (draft !== DRAFT && draft !== `${DRAFT}#`)
    throw fileError(file, ["$schema"], `names another draft. Use "${DRAFT}".`);
  metaValidator ??= new Ajv2020(OPTIONS);
  if (metaValidator.validate(DRAFT, schema)) return;
  const { instancePath = "", message } = metaValidator.errors?.[0] ?? {};
  throw fileError(file, stepsOf(instancePath), `is not valid JSON Schema 2020-12: it ${message}.`);
}

/** The compiler refuses these too, but does not say where they are. */
export function checkPatterns(file: FileRef, { keywords, at }: SchemaNode): void {
  const check = (pattern: string, field: FieldPath) => {
    try {
      regExpOf(pattern);
    } catch (cause) {
      const problem = `is not a regular expression (${messageOf(cause)}). Correct it.`;
      throw fileError(file, [...at, ...field], problem, cause);
    }
  };
  const { pattern, patternProperties } = keywords;
  if (typeof pattern === "string") check(pattern, ["pattern"]);
  if (isObject(patternProperties))
    for (const key of Object.keys(patternProperties)) check(key, ["patternProperties", key]);
}

export type Validator = (content: Json) => readonly ErrorObject[];

export function compileValidator(file: FileRef, schema: Json): Validator {
  // An instance keeps all that it compiles, so each schema has its own.
  const ajv = new Ajv2020({
    ...OPTIONS,
    allErrors: true,
    meta: false,
    validateSchema: false,
    code: { regExp: Object.assign((pattern: string) => regExpOf(pattern), { code: "regExpOf" }) },
  });
  for (const definition of DRAFT_KEYWORDS)
    ajv.removeKeyword(definition.keyword).addKeyword(definition);
  try {
    const validate = ajv.compile(asDrafted(file, schema) as AnySchema);
    return (content) => (validate(content) ? [] : (validate.errors ?? []));
  } catch (cause) {
    throw fileError(file, [], `cannot be compiled (${messageOf(cause)}). Correct it.`, cause);
  }
}
