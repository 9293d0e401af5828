import type { AnyStateNode, AnyTransitionDefinition } from "xstate";

const UNITS = [
  [60_000, "min"],
  [1000, "s"],
  [1, "ms"],
] as const;

/** `rivals` are the transitions for the same event, in the order that they are tried. */
export function labelOf(
  transition: AnyTransitionDefinition,
  rivals: readonly AnyTransitionDefinition[],
): string {
  const { source, eventType, guard } = transition;
  const isFallback = rivals.indexOf(transition) > 0;
  const condition = guard ? `[${conditionOf(guard)}]` : isFallback ? "[else]" : "";
  const trigger = triggerOf(source, eventType);
  return [trigger, condition].filter(Boolean).join(guard ? "\n" : " ");
}

function triggerOf(state: AnyStateNode, eventType: string): string {
  const timer = state.after.find((each) => each.eventType === eventType);
  if (timer) return `after ${delayOf(timer.delay)}`;
  return /^xstate\.(done|error)\./.exec(eventType)?.[1] ?? eventType;
}

function delayOf(delay: unknown): string {
  if (typeof delay !== "number") return String(delay);
  const [size, unit] = UNITS.find(([ms]) => delay % ms === 0)!;
  return `${delay / size} ${unit}`;
}

function conditionOf(guard: NonNullable<AnyTransitionDefinition["guard"]>): string {
  if (typeof guard === "string") return guard;
  return typeof guard === "function" ? gistOf(String(guard)) : guard.type;
}

/** An inline guard's expression, without its arguments and the objects that it reads from. */
function gistOf(code: string): string {
  const expression = /^[^=]*=> ([^{].*)$/s.exec(code)?.[1] ?? "…";
  return expression
    .replaceAll(/(?<=\w)\((?:[^()]|\([^()]*\))*\)/g, "()")
    .replaceAll(/\b(?:context|event|\w+\(\))\./g, "")
    .replaceAll(" !== void 0", "")
    .replaceAll("!!", "")
    .replaceAll(/ (?=&&|\|\||[<>])/g, "\n");
}
