import type { Preflight, Readiness } from "../../../agentpm.ts";
import { bad, bold, dim, good, hanging, type Line } from "../terminal/lines.ts";

const stateOf = ({ ready }: Readiness) => (ready ? good("ready        ") : bad("unavailable  "));

const whyLines = ({ reason }: Readiness, indent: number): Line[] =>
  reason === undefined ? [] : [hanging(" ".repeat(indent), reason)];

const partLines = (kind: string, part: Readiness, detail = ""): Line[] => [
  [stateOf(part), `  ${kind} ${part.name}`, dim(detail && `  ${detail}`)],
  ...whyLines(part, 17),
];

export const preflightLines = ({ packages }: Preflight): Line[] =>
  packages.flatMap((one) => [
    [
      stateOf(one),
      bold(one.version === undefined ? one.name : `${one.name} ${one.version}`),
      dim(`  ${one.kind} on ${one.runtime}`),
    ],
    ...whyLines(one, 15),
    ...one.spaces.flatMap((space) => partLines("space", space, space.modes.join(", "))),
    ...one.operations.flatMap((operation) => partLines("operation", operation)),
  ]);
