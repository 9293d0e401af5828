/** Defines `<annals-panel>`, where a person sees and controls what is remembered. */
export type { PanelEngine, PanelScope } from "./engine.ts";
export { AnnalsPanel } from "./panel.ts";
