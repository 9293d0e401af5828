import type { AnyStateMachine, AnyStateNode } from "xstate";
import { getStateNodes } from "xstate/graph";
import { labelOf } from "./labels.ts";

interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly label: string;
}

const idOf = (state: AnyStateNode): string => state.path.join("_");
const anyStateIn = (state: AnyStateNode): string => [...state.path, "any"].join("_");
const childrenOf = (state: AnyStateNode): AnyStateNode[] => Object.values(state.states);
const initialOf = (state: AnyStateNode): AnyStateNode | undefined => state.initial.target[0];
const isWithin = (state: AnyStateNode | undefined, outer: AnyStateNode): boolean =>
  state !== undefined && (state === outer || isWithin(state.parent, outer));
const isLoop = ({ from, to }: Arrow): boolean => from === to;

const indent = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);
const escape = (text: string): string =>
  text.replaceAll(/[<:;"]/g, (sign) => `#${sign.codePointAt(0)};`).replaceAll("\n", "<br>");

/** A machine as a Mermaid state diagram. A transition with no target is not drawn. */
export function toMermaid({ root }: AnyStateMachine): string {
  const arrows = [root, ...getStateNodes(root)].flatMap(arrowsFrom);
  const lines = [...statesIn(root, arrows), ...merged(arrows.filter((arrow) => !isLoop(arrow)))];
  return ["stateDiagram-v2", ...indent(lines)].join("\n");
}

function statesIn(parent: AnyStateNode, arrows: readonly Arrow[]): string[] {
  const initial = initialOf(parent);
  const any = anyStateIn(parent);
  return [
    ...(initial ? [`[*] --> ${idOf(initial)}`] : []),
    ...(arrows.some(({ from }) => from === any) ? [`${any}: (any state)`] : []),
    ...childrenOf(parent).flatMap((state) => declare(state, arrows)),
  ];
}

function declare(state: AnyStateNode, arrows: readonly Arrow[]): string[] {
  const id = idOf(state);
  if (childrenOf(state).length > 0)
    return [`state "${state.key}" as ${id} {`, ...indent(statesIn(state, arrows)), "}"];
  // Mermaid lays a loop's label over its neighbours, so loops are listed in the state instead.
  const loops = arrows.filter((arrow) => isLoop(arrow) && arrow.from === id);
  return [
    ...(id !== state.key || loops.length > 0 ? [`${id}: ${state.key}`] : []),
    ...loops.map(({ label }) => `${id}: ↻ ${escape(label.replaceAll("\n", " "))}`),
    ...(state.type === "final" ? [`${id} --> [*]`] : []),
  ];
}

/** Mermaid cannot join a box to itself or to what it holds, so those arrows stay inside the box. */
function arrowsFrom(state: AnyStateNode): Arrow[] {
  const isBox = childrenOf(state).length > 0;
  return [...state.transitions.values(), state.always ?? []].flatMap((rivals) =>
    rivals.flatMap((transition) =>
      (transition.target ?? []).map((target) => ({
        from: isBox && isWithin(target, state) ? anyStateIn(state) : idOf(state),
        to: idOf(isWithin(state, target) ? firstLeafOf(target) : target),
        label: labelOf(transition, rivals),
      })),
    ),
  );
}

function firstLeafOf(state: AnyStateNode): AnyStateNode {
  const initial = initialOf(state);
  return initial ? firstLeafOf(initial) : state;
}

/** One arrow for each pair of states. */
function merged(arrows: readonly Arrow[]): string[] {
  const labels = new Map<string, string[]>();
  for (const { from, to, label } of arrows) {
    const pair = `${from} --> ${to}`;
    labels.set(pair, [...(labels.get(pair) ?? []), label]);
  }
  return [...labels].map(([pair, each]) => {
    const text = escape(each.filter(Boolean).join(",\n"));
    return text ? `${pair}: ${text}` : pair;
  });
}
