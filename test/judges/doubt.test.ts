import { expect, it } from "vitest";
import { kindOf } from "./support.ts";

it.each([
  ["I live in Leeds.", "I'm living in a hotel in Paris this week.", "unrelated"],
  ["I live in Leeds.", "I live in Paris for the summer.", "unrelated"],
  ["I live in Leeds.", "I moved to Paris this week.", "update"],
  ["My son is 7.", "My son Leo is 12.", "contradiction"],
  ["My sister lives in Rome.", "My sister Anna lives in Paris.", "contradiction"],
  ["My sister Anna lives in Rome.", "My sister Anna lives in Paris.", "update"],
])("%s Then: %s", async (earlier, later, kind) => {
  expect(await kindOf(earlier, later)).toBe(kind);
});
