import type { DrillResult } from "../../../testing/drills/index.ts";
import { bad, dim, good, hanging, type Line } from "../terminal/lines.ts";

const columns = (name: string, recovery: string) => `${name.padEnd(22)}${recovery.padStart(9)}  `;

export const DRILL_HEADING: Line = dim(`${columns("Drill", "Recovery")}Checked`);

export const drillLines = ({ name, recoveryMs, checks }: DrillResult): Line[] =>
  checks.map(({ claim, ok, detail }, index) => {
    const lead =
      index === 0 ? columns(name, `${(recoveryMs / 1000).toFixed(2)} s`) : columns("", "");
    return ok ? [lead, good("ok    "), claim] : hanging(lead, bad(`FAIL  ${claim}: ${detail}`));
  });
