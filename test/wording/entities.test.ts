import { expect, it } from "vitest";
import { entitiesIn } from "../../src/domain/wording/entities.ts";

it.each([
  ["Lorcan restores harmoniums", ["Lorcan"]],
  ["James plays chess with Emily", ["James", "Emily"]],
  ["Lives in New York", ["New York"]],
  ["Moved to Tromsø in May, on a Friday", ["Tromsø"]],
  ["Collects old maps", []],
  ["Prefers Python", ["Python"]],
  ["Coffee keeps me awake", []],
  ["I'm sure I'll like it. My dog won't.", []],
  ["Ana's brother works at the Bank of England", ["Ana", "Bank of England"]],
  ["I see Dr. O'Brien and Jean-Luc Picard", ["Dr. O'Brien", "Jean-Luc Picard"]],
  ["I met Ana, Bo and Ana's cat", ["Ana", "Bo"]],
  ["I know Ana. Bo knows me", ["Ana", "Bo"]],
  ["My sister April was born in April", ["April"]],
  ["I sold my iPhone 15 on eBay", ["iPhone 15", "eBay"]],
  ["I visited Oslo 3 times", ["Oslo"]],
  ["I moved to Oslo 7 May 2023", ["Oslo"]],
  ["I write C++ and Node.js at AT&T", ["C++", "Node.js", "AT&T"]],
  ["NASA hired me", ["NASA"]],
  ["I work for an Oslo-based firm", ["Oslo"]],
  ['I am reading "The Left Hand of Darkness" with Bo', ["The Left Hand of Darkness", "Bo"]],
  ['I hate being called "buddy"', []],
  ["Я живу в Нижнем Новгороде", ["Нижнем Новгороде"]],
  ["Ελένη και Νίκος ζουν στην Αθήνα", ["Ελένη", "Νίκος", "Αθήνα"]],
  ["私はGoogleで働いています", ["Google"]],
  ["", []],
])("%j names %j", (text, names) => {
  expect(entitiesIn(text)).toEqual(names);
});
