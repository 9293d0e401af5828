/** What a record type's schema does to content. No error here repeats a value, since errors get stored. */
import type { ErrorObject } from "ajv/dist/2020.js";
import { AnnalsError } from "../../../domain/errors.ts";
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import type { RecordType } from "../../../domain/records/blueprint.ts";
import { isPlainObject, unique } from "../../../domain/values.ts";
import { fieldOf, type FileRef, fileError } from "../files/errors.ts";
import { governanceFaults } from "./governance-rules.ts";
import { governing, governingMember, isBarred, withoutBarred } from "./governed.ts";
import { isObject, schemaGraph, type SchemaNode, stepsOf } from "./schema-graph.ts";
import { checkIsSchema, checkPatterns, compileValidator } from "./validator.ts";

const MAX_DEPTH = 128;
const MAX_PROBLEMS_SHOWN = 5;
const PERSIST = "x-agentpm-persist";

export type ContentRules = Pick<RecordType, "durable" | "shareable">;

export function contentRules(file: FileRef, schema: Json): ContentRules {
  checkIsSchema(file, schema);
  const nodes = schemaGraph(file, schema);
  for (const node of nodes) checkPatterns(file, node);
  const problemsOf = compileValidator(file, schema);
  for (const node of nodes)
    for (const [field, problem] of governanceFaults(node)) throw fileError(file, field, problem);
  const root = governing(nodes[0]);

  function check(content: Json, lead: string): void {
    const problems = problemsOf(content).map((error) => describe(root, content, error));
    if (problems.length === 0) return;
    const shown = unique(problems.map(({ field, problem }) => `${field} ${problem}`));
    const more = shown.splice(MAX_PROBLEMS_SHOWN).length;
    throw new AnnalsError(
      "contract_violation",
      `${lead} does not fit ${file.path}: ${shown.join("; ")}${more ? `; and ${more} more` : ""}. Correct it and write again.`,
      { details: { fields: unique(problems.map(({ field }) => field)) } },
    );
  }

  return {
    durable(proposed) {
      const content = copyOf(proposed);
      check(content, "The content");
      const kept = withoutBarred(root, content, PERSIST);
      if (kept === undefined)
        throw violation(`${file.path} bars storing any of this content. Use another record type.`);
      check(kept, "Without what may not be stored, the content");
      return kept;
    },
    // A row that another program wrote may hold what should never have been stored.
    shareable: (content) => withoutBarred(root, copyOf(content), PERSIST, "x-agentpm-shareable"),
  };
}

const violation = (message: string) => new AnnalsError("contract_violation", message);

/** What is checked is then what is stored, whatever the caller does to its own object afterwards. */
function copyOf(value: unknown, depth = 0): Json {
  if (depth > MAX_DEPTH)
    throw violation(`The content is nested more than ${MAX_DEPTH} deep. Flatten it.`);
  if (value === null || typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (Array.isArray(value)) return Array.from(value, (item) => copyOf(item, depth + 1));
  if (!isPlainObject(value))
    throw violation(
      "The content is not JSON. Use only objects, arrays, strings, finite numbers, booleans and null.",
    );
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, member]) => member !== undefined)
      .map(([key, member]) => [key, copyOf(member, depth + 1)]),
  );
}

function describe(root: readonly SchemaNode[], content: Json, error: ErrorObject) {
  const params: Readonly<Record<string, unknown>> = error.params;
  const steps = stepsOf(error.instancePath);
  const surplus = params.additionalProperty ?? params.unevaluatedProperty;
  if (typeof surplus === "string")
    return {
      field: safeField(root, content, [...steps, surplus]),
      problem: "is not a known field",
    };
  const field = safeField(root, content, steps);
  if (error.keyword === "required")
    return { field: `${field}.${String(params.missingProperty)}`, problem: "is missing" };
  return { field, problem: error.message };
}

/** In what may not be stored, a key that the schema does not declare is itself data, and shows as `*`. */
function safeField(root: readonly SchemaNode[], content: Json, steps: readonly string[]): string {
  let nodes = root;
  let value: Json | undefined = content;
  let isSecret = isBarred(nodes, PERSIST);
  const keys = steps.map((step) => {
    const key = Array.isArray(value) ? Number(step) : step;
    const isDeclared = nodes.some((node) => node.below.get("properties")?.has(key));
    nodes = governingMember(nodes, key);
    value = isObject(value) ? value[step] : (value as Json[] | undefined)?.[Number(step)];
    isSecret ||= isBarred(nodes, PERSIST);
    return isSecret && !isDeclared && typeof key === "string" ? "*" : key;
  });
  return fieldOf(["content", ...keys]);
}
