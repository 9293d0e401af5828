import { STAGES } from "../lexicon/labels.ts";
import { BE } from "../lexicon/verbs.ts";
import { labelsIn, type Label } from "../reading/labels.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { areEqual, update, type Rule } from "./rule.ts";

/** "I am on page 40 of Emma", and then "I am on page 90 of Emma now". */
export const progress: Rule = (was, now) => {
  const [old, fresh] = [stageIn(was), stageIn(now)];
  if (!old || !fresh || old.number === fresh.number || !now.isChange) return undefined;
  return isSameSubject(was.subject, now.subject) && areEqual(was.topics, now.topics)
    ? update("The later one has reached another stage.")
    : undefined;
};

/** How far the subject has got, if the assertion says that and names nothing else by number. */
export function stageIn({
  verb,
  tense,
  isNegated,
  words,
  complement,
}: Assertion): Label | undefined {
  const [label, ...others] = labelsIn(words);
  const isAt = verb === BE && complement.some(({ normal }) => normal === "on" || normal === "at");
  const isStage = label !== undefined && others.length === 0 && STAGES.has(label.of);
  return isAt && isStage && tense === "present" && !isNegated ? label : undefined;
}
