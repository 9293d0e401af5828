/** The engine counts a memory that gives only its year under January, so no label may claim January. */
import { date } from "./format.ts";

const yearIfJanuary = (month: string): string | undefined =>
  month.endsWith("-01") ? month.slice(0, -3) : undefined;

/** For a count of what one month holds. */
export function monthCounted(month: string): string {
  const year = yearIfJanuary(month);
  return year ? `${year}, January or no month` : date(month);
}

/** For an end of a range. */
export const monthReached = (month: string): string => yearIfJanuary(month) ?? date(month);
