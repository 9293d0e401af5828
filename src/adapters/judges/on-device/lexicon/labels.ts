import { forms } from "./terms.ts";

/** A number after one of these names something, whatever follows it. */
export const LABELLING = forms(`# no. number nr id version v item note fact entry room ticket issue
  step chapter page section part level floor gate line route task case order invoice episode season
  unit option phase sprint project memory rule question`);
