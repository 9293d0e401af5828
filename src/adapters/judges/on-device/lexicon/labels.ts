import { forms, terms } from "./terms.ts";

/** A number after one of these names something, whatever follows it. */
export const LABELLING = forms(`# no. number nr id version v item note fact entry room ticket issue
  step chapter page section part level floor gate line route task case order invoice episode season
  unit option phase sprint project memory rule question`);

/** Someone is at one of these at a time. */
export const STAGES = terms("page chapter level episode season lesson");
