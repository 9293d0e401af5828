import { expect, it } from "vitest";
import { periodOf } from "../../src/domain/time.ts";
import { periodsIn } from "../../src/projections/recall/times.ts";

it.each([
  ["2027-07-30", "last month", ["2027-06"]],
  ["2027-07-31", "last month", ["2027-06"]],
  ["2027-03-29", "a month ago", ["2027-02"]],
  ["2027-12-31", "3 months ago", ["2027-09"]],
  ["2027-01-31", "last month", ["2026-12"]],
  ["2028-02-29", "last year", ["2027"]],
  ["2027-07-31", "yesterday, and what happened last month", ["2027-07-30", "2027-06"]],
])("on %s, %s is %j", (today, words, periods) => {
  expect(periodsIn(`What happened ${words}?`, Date.parse(`${today}T12:00Z`))).toEqual(
    periods.map((period) => periodOf(period)),
  );
});
