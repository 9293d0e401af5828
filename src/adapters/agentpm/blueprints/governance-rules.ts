/** Refuses a schema whose governance keywords are invalid, or could not be honoured. */
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { quoted } from "../../../domain/text.ts";
import { reachable } from "../../../domain/values.ts";
import type { FieldPath } from "../files/errors.ts";
import { alwaysGoverning, governing, governingMember, isBarred, SAME_VALUE } from "./governed.ts";
import { childrenOf, type SchemaNode } from "./schema-graph.ts";

type Faults = Generator<readonly [field: FieldPath, problem: string]>;

const PERSIST = "x-agentpm-persist";

const KEYWORDS: Readonly<Record<string, readonly Json[]>> = {
  "x-agentpm-data-class":
    "public internal personal authentication financial health legal operational other".split(" "),
  "x-agentpm-sensitivity": ["low", "moderate", "high", "critical"],
  [PERSIST]: [true, false],
  "x-agentpm-shareable": [true, false],
};

/** The draft ignores these, and would so ignore whatever their author marked by way of them. */
const RETIRED = { additionalItems: "items", $recursiveRef: "$dynamicRef" };

export function* governanceFaults(node: SchemaNode): Faults {
  yield* keywordFaults(node);
  for (const [keyword, successor] of Object.entries(RETIRED))
    if (keyword in node.keywords)
      yield [[...node.at, keyword], `is not part of JSON Schema 2020-12. Use ${successor}.`];
  if (childrenOf(node, SAME_VALUE).some((child) => governing(child).includes(node)))
    yield [node.at, "applies itself to the same value without end. Break the cycle of references."];
  yield* requiredFaults(node);
  yield* tupleFaults(node);
  yield* inseparableFaults(node);
}

function* keywordFaults({ keywords, at }: SchemaNode): Faults {
  for (const [keyword, value] of Object.entries(keywords)) {
    if (!keyword.toLowerCase().startsWith("x-agentpm-")) continue;
    const allowed = KEYWORDS[keyword];
    if (!allowed)
      yield [[...at, keyword], `is not a known keyword. Use ${Object.keys(KEYWORDS).join(", ")}.`];
    else if (!allowed.includes(value))
      yield [[...at, keyword], `is invalid: expected one of ${JSON.stringify(allowed)}.`];
  }
}

function* requiredFaults(node: SchemaNode): Faults {
  const together = alwaysGoverning(node);
  for (const { keywords, at } of together)
    for (const name of Array.isArray(keywords.required) ? (keywords.required as string[]) : [])
      if (isBarred(governingMember(together, name), PERSIST))
        yield [
          [...at, "required"],
          `lists ${quoted(name)}, which has ${PERSIST}: false. Make it optional, or let it be stored.`,
        ];
}

/** Dropping a position would move the items after it to places that mean something else. */
function* tupleFaults(node: SchemaNode): Faults {
  const positions = childrenOf(node, ["prefixItems"]);
  const isDropped = (position: SchemaNode) => isBarred(governing(position), PERSIST);
  const first = positions.findIndex(isDropped);
  if (first === -1) return;
  const [rest] = childrenOf(node, ["items"]);
  const { maxItems } = node.keywords;
  const isClosed = typeof maxItems === "number" && maxItems <= positions.length;
  const endsThere = isClosed || (rest !== undefined && (rest.isFalse || isDropped(rest)));
  if (!endsThere || !positions.slice(first).every(isDropped))
    yield [
      positions[first]!.at,
      `has ${PERSIST}: false, and dropping it would shift the items after it. Put it last with "items": false, or use an object.`,
    ];
}

/** A key, or a part of a string, is not a value that can be left out. */
function* inseparableFaults(node: SchemaNode): Faults {
  for (const child of childrenOf(node, ["propertyNames", "contentSchema"])) {
    const within = [...reachable([child], (one) => childrenOf(one, [...one.below.keys()]))];
    if (isBarred(within, PERSIST) || isBarred(within, "x-agentpm-shareable"))
      yield [
        child.at,
        "bars something that cannot be dropped alone. Mark the whole value instead.",
      ];
  }
}
