import { describe, expect, it } from "vitest";
import { file, read } from "./support.ts";

const inProse = (text: string) => file("m.json", { conversations_memory: text });
const textsIn = async (source: ReturnType<typeof file>) =>
  (await read([source])).memories.map(({ text }) => text);

describe.each([
  ["a list", (text: string) => file("facts.md", `${text}\n\n- Likes tea`)],
  ["Claude's prose", (text: string) => inProse(`${text}\n\n- Likes tea`)],
])("in %s", (_, sourceOf) => {
  it.each([
    "Runs 5~10 km, 2~3 times a week",
    "Runs 5~~10 km, 2~~3 times a week",
    "Takes 2*5 mg and 3*10 mg",
    "Knows 2**3 and 4**5",
    "Edits __init__.py",
    "Overrides __init__ and __FILE__",
    "Names snake_case_things, _id and class_",
    "Ignores *.log and build/*",
    "Globs src/**/a and test/**/b",
    "Holds a<b and c>d",
    "Writes List<T> and &amp; and &#65;",
    String.raw`Mounts \\nas\_old\.git`,
    "Calls handlers[0](event)",
    "Says it`s fine and that`s that",
    "[former] smoker",
    "[wife]: Mia",
    "> 5 years in Oslo",
    "__init__",
  ])("%s keeps its characters", async (text) => {
    expect(await textsIn(sourceOf(text))).toEqual([text, "Likes tea"]);
  });

  it.each([
    ["Is **very** *fond* of `a_b`, (***truly***)", "Is very fond of a_b, (truly)"],
    ["**Dose:** 2*5 mg and 3*10 mg", "Dose: 2*5 mg and 3*10 mg"],
    ["Lives in ~~Oslo~~ Bergen", "Lives in Bergen"],
    ["私は**寿司**が好き", "私は寿司が好き"],
  ])("%s loses its markup", async (text, fact) => {
    expect(await textsIn(sourceOf(text))).toEqual([fact, "Likes tea"]);
  });
});

it.each([
  ["**Is allergic to peanuts**", "Is allergic to peanuts"],
  ["<div>Holds a<b and c>d</div>", "Holds a<b and c>d"],
  ["2019. moved north", "2019. moved north"],
])("keeps what %s says in prose", async (text, fact) => {
  expect(await textsIn(inProse(text))).toEqual([fact]);
});
