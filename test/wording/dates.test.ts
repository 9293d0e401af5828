import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { endOf, startOf } from "../../src/domain/time.ts";
import { datesIn } from "../../src/domain/wording/dates.ts";

/** A Monday. */
const saidAt = "2023-05-08T10:00:00Z";
const read = (text) => datesIn(text, { saidAt });

afterEach(() => vi.unstubAllEnvs());

describe("an event gets occurredAt alone", () => {
  it.each([
    ["I ran a marathon yesterday", "2023-05-07", "I ran a marathon on 7 May 2023"],
    ["Yesterday I ran", "2023-05-07", "On 7 May 2023 I ran"],
    ["I flew the day before yesterday", "2023-05-06", "I flew on 6 May 2023"],
    ["We met last night", "2023-05-07", "We met on the night of 7 May 2023"],
    ["I moved to Bergen last May.", "2022-05", "I moved to Bergen in May 2022."],
    ["I moved last April", "2023-04", "I moved in April 2023"],
    ["I moved in October", "2022-10", "I moved in October 2022"],
    ["In October, I moved", "2022-10", "In October 2022, I moved"],
    ["I'm moving in March", "2024-03", "I'm moving in March 2024"],
    ["I'm getting married in June", "2023-06", "I'm getting married in June 2023"],
    ["My exam is in early June", "2023-06", "My exam is in early June 2023"],
    ["I got a job and I start in June", "2023-06", "I got a job and I start in June 2023"],
    ["I booked a trip and will go in July", "2023-07", "I booked a trip and will go in July 2023"],
    ["I quit twenty-one years ago", "2002", "I quit in 2002"],
    ["I quit three years ago", "2020", "I quit in 2020"],
    ["I quit about two months ago", "2023-03", "I quit around March 2023"],
    ["I quit late last year", "2022", "I quit in late 2022"],
    ["I quit in March last year", "2022-03", "I quit in March 2022"],
    ["I fly next week", "2023-05", "I fly in the week of 15 May 2023"],
    ["I'm leaving in three days", "2023-05-11", "I'm leaving on 11 May 2023"],
    ["I sailed last summer", "2022", "I sailed in the summer of 2022"],
    ["I hiked this weekend", "2023-05", "I hiked on the weekend of 6 May 2023"],
    ["I fell on Friday", "2023-05-05", "I fell on 5 May 2023"],
    ["I fly next Friday", "2023-05-12", "I fly on 12 May 2023"],
    ["We married on June 3rd", "2022-06-03", "We married on 3 June 2022"],
    ["I didn't start until March", "2023-03", "I didn't start until March 2023"],
    ["We married on June 3rd, 2011", "2011-06-03", undefined],
    ["I graduated in 2019 with honours", "2019", undefined],
    ["It shipped on 2021-02-28", "2021-02-28", undefined],
    ["It shipped on 25/12/2021", "2021-12-25", undefined],
  ])("%s", (said, occurredAt, text = said) => {
    expect(read(said)).toEqual({ text, occurredAt });
  });
});

describe("a state gets its validity", () => {
  it.each([
    ["I have lived here since 2019", "2019", undefined, undefined],
    ["I'm vegan since June", "2022-06", undefined, "I'm vegan since June 2022"],
    [
      "I'm vegan since last week",
      "2023-05-01",
      undefined,
      "I'm vegan since the week of 1 May 2023",
    ],
    ["I've been vegan for six months now", "2022-11", undefined, undefined],
    ["I have taught for twenty-five years", "1998", undefined, undefined],
    [
      "Starting in June I work remotely",
      "2023-06",
      undefined,
      "Starting in June 2023 I work remotely",
    ],
    ["I'm in Oslo until June", undefined, "2023-06", "I'm in Oslo until June 2023"],
    ["I lived there until June", undefined, "2022-06", "I lived there until June 2022"],
    ["I'm away until Friday", undefined, "2023-05-12", "I'm away until 12 May 2023"],
    ["I'm based here until March", undefined, "2024-03", "I'm based here until March 2024"],
    ["I taught from 2015 to 2019", "2015", "2019", undefined],
    ["I taught between 2015 and 2019", "2015", "2019", undefined],
    ["I taught there 2015–2019", "2015", "2019", undefined],
    [
      "I was ill from March to June 2021",
      "2021-03",
      "2021-06",
      "I was ill from March 2021 to June 2021",
    ],
    [
      "I'm away from November to February",
      "2023-11",
      "2024-02",
      "I'm away from November 2023 to February 2024",
    ],
    [
      "I'm away from April until July",
      "2023-04",
      "2023-07",
      "I'm away from April 2023 until July 2023",
    ],
    [
      "I'm away from 3 to 7 June",
      "2023-06-03",
      "2023-06-07",
      "I'm away from 3 June 2023 to 7 June 2023",
    ],
    ["I'm away June 3-7", "2023-06-03", "2023-06-07", "I'm away from 3 June 2023 to 7 June 2023"],
  ])("%s", (said, validFrom, validTo, text = said) => {
    expect(read(said)).toEqual({ text, validFrom, validTo });
  });
});

it.each([
  "I deploy on Fridays",
  "I visit my aunt every June",
  "I ski in January",
  "I usually take leave in July",
  "The office is cold in winter",
  "My birthday is on 7 May",
  "I was born in June",
  "Stand-up is on Monday at 9:30",
  "I work from Monday to Friday",
  "I have yoga on Tuesday",
  "I may move, and this may take a while",
  "My sister June met April",
  "I got a gift from June",
  "I play a 1911 upright",
  "I have an RTX 2080",
  "I own a guitar from 1965",
  "I wrote it in 2000 words",
  "My rent rose from 1900 to 2000 euros",
  "My rent rose from 2000 to 2400",
  "I lived in Rome for three years",
  "I built it in three days",
  "I had one years ago",
  "It was my last week at work",
  "I read USA Today",
  'I love "Yesterday"',
  "It happened on 30 February 2021",
  "It shipped on 5/7/2021",
])("finds no date in: %s", (text) => {
  expect(read(text)).toEqual({ text });
});

it("fixes a time in the text even where it dates something other than the fact", () => {
  expect(read("My birthday is tomorrow")).toEqual({ text: "My birthday is on 9 May 2023" });
  expect(read("I must finish by next month")).toEqual({ text: "I must finish by June 2023" });
});

it.each([
  [{ saidAt: "2023-05-08T00:30:00+02:00" }, "2023-05-07"],
  [{ saidAt: "2023-05-08T23:30:00-08:00" }, "2023-05-07"],
  [{ saidAt: "2023-05-08T02:00:00Z", timeZone: "America/Los_Angeles" }, "2023-05-06"],
  [{ saidAt: "2023-05-08T20:00:00Z", timeZone: "Asia/Tokyo" }, "2023-05-08"],
  [{ saidAt: "2023-05-08T00:30:00+02:00", timeZone: "America/Los_Angeles" }, "2023-05-07"],
  [{ saidAt: "2023-05-08T02:00:00Z", timeZone: "Nowhere/Much" }, "2023-05-07"],
  [{ saidAt: "2024-03-01" }, "2024-02-29"],
  [{ saidAt: "2024" }, undefined],
])("reads yesterday on the speaker's calendar, whatever the machine's: %j", (occasion, day) => {
  for (const zone of ["Pacific/Kiritimati", "Pacific/Pago_Pago"]) {
    vi.stubEnv("TZ", zone);
    expect(datesIn("I ran yesterday", occasion).occurredAt).toBe(day);
  }
});

it("gives well-formed dates, and never an end before the start", () => {
  const word = fc.constantFrom(
    ..."I was|I will be|since|from|until|to|in|last|next|May|winter|Friday|week|2019|2031|29 February|yesterday|two years|ago|and".split(
      "|",
    ),
  );
  const day = fc.date({ min: new Date("1990"), max: new Date("2040"), noInvalidDate: true });
  fc.assert(
    fc.property(fc.array(word), day, (words, date) => {
      const found = datesIn(words.join(" "), { saidAt: date.toISOString() });
      const { occurredAt = "2000", validFrom = "0001", validTo = "9999" } = found;
      expect(endOf(occurredAt)).toBeGreaterThan(startOf(occurredAt));
      expect(endOf(validTo)).toBeGreaterThan(startOf(validFrom));
    }),
    { numRuns: 2000 },
  );
});

it.each([
  ["I moved in the fall last year", "I moved in the fall of 2022"],
  ["I moved in the fall of last year", "I moved in the fall of 2022"],
  ["I moved last fall, in 2022", "I moved in the fall of 2022"],
  ["I moved in the fall of 2022 last year", "I moved in the fall of 2022"],
  ["I had a fall last year", "I had a fall in 2022"],
])("names the year once in %j", (said, text) => expect(read(said).text).toBe(text));
