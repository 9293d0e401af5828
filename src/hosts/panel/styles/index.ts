import { content } from "./content.ts";
import { controls } from "./controls.ts";
import { details } from "./details.ts";
import { dialogs } from "./dialogs.ts";
import { fields } from "./fields.ts";
import { layout } from "./layout.ts";
import { lists } from "./lists.ts";
import { stage } from "./stage.ts";
import { theme } from "./theme.ts";
import { timeline } from "./timeline.ts";
import { widths } from "./widths.ts";

/** In the order of the cascade. */
export const styles = [
  theme,
  controls,
  fields,
  dialogs,
  layout,
  stage,
  widths,
  lists,
  timeline,
  content,
  details,
];
