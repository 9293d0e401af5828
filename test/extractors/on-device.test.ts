import { describe, expect, it } from "vitest";
import { onDeviceExtractor } from "../../src/adapters/extractors/on-device/index.ts";
import type { Turn } from "../../src/domain/ports/learning.ts";

/** The last line is the message. Those before it alternate, ending with the assistant's. */
function extract(...lines: string[]) {
  const before = lines
    .slice(0, -1)
    .map((text, i): Turn => ({ text, role: (lines.length - i) % 2 ? "user" : "assistant" }));
  const utterance = { text: lines.at(-1)!, saidAt: "2023-05-08T10:00:00Z", before };
  return onDeviceExtractor().extract(utterance, { signal: new AbortController().signal });
}

const facts = async (...lines: string[]) =>
  (await extract(...lines)).map((finding) => (finding.type === "fact" ? finding.text : finding));

describe("facts", () => {
  it.each([
    ["I am head of finance at Norrvik.", "identity"],
    ["I also look after Norrvik's code hosting.", "fact"],
    ["I can't stand olives any more.", "preference"],
    ["Green is my favourite colour.", "preference"],
    ["The colour I like most is green.", "preference"],
    ["I'm allergic to nuts.", "constraint"],
    ["I no longer work at Acme.", "identity"],
    ["I used to smoke.", "fact"],
    ["I switched from Vim to Emacs.", "event"],
    ["I use Node.js and C++ at work.", "fact"],
    ["I use a password manager.", "fact"],
    ["I'm building a budgeting app in Rust.", "project"],
    ["My sister lives in Oslo.", "relationship"],
    ["Always answer in British English.", "instruction"],
    ["When I ask for code, use TypeScript.", "instruction"],
    ["Call me Sam.", "instruction"],
  ])("keeps %j as it is", async (text, kind) => {
    expect(await extract(text)).toMatchObject([{ text, kind, quote: text.slice(0, -1) }]);
  });

  it.each([
    ["Can you suggest a dinner, as I'm vegan?", ["I'm vegan."]],
    ["im vegan what should i cook", ["I'm vegan."]],
    [
      "Oh, by the way, I live in Bergen and work at Norrvik lol",
      ["I live in Bergen.", "I work at Norrvik."],
    ],
    ["As a nurse, what shoes should I buy?", ["I am a nurse."]],
    ["What should I get my wife Anna?", ["Anna is my wife."]],
    ["Just moved to Denver, any hiking tips?", ["I just moved to Denver."]],
    ["I have a dog. His name is Rex.", ["I have a dog.", "My dog's name is Rex."]],
    ["My token is [secret] and I deploy on Fridays.", ["I deploy on Fridays."]],
    ["I live in Oslo. Sorry, I meant Bergen.", ["I live in Bergen."]],
  ])("distils %j", async (text, expected) => expect(await facts(text)).toEqual(expected));

  it("drops a clause whose pronoun could mean two people", async () => {
    expect(await facts("I called my aunt and my niece. She lives in Rome.")).toEqual(
      expect.not.arrayContaining([expect.stringContaining("Rome")]),
    );
  });

  it("dates a fact by when it was said, and names its entities", async () => {
    expect(await extract("I ran a marathon in Bergen yesterday")).toMatchObject([
      {
        occurredAt: "2023-05-07",
        entities: ["Bergen"],
        quote: "I ran a marathon in Bergen yesterday",
      },
    ]);
  });

  it.each([
    ["Where do you live?", "Bergen", "I live in Bergen."],
    ["What's your name?", "Ana", "My name is Ana."],
    ["Are you vegetarian?", "Yes", "I am vegetarian."],
    ["How many kids do you have?", "Three", "I have three kids."],
    ["How is your mother?", "She works at a school.", "My mother works at a school."],
  ])("completes the answer to %j", async (question, answer, fact) => {
    expect(await facts(question, answer)).toEqual([fact]);
  });

  it("keeps from a chat what it would not keep from a task", async () => {
    const news = "I repainted the shed in the back garden.";
    expect(await facts("What have you been up to?", news)).toEqual([news]);
    expect(await facts(`${news} How long until the second coat?`)).toEqual([]);
  });

  it("bounds what a huge message yields, and reads its end", async () => {
    const found = await facts(`${"The tide came in. ".repeat(200_000)}I am left-handed.`);
    expect(found).toEqual(["I am left-handed."]);
    const many = Array.from({ length: 500 }, (_, i) => `I own ${i + 2} goats.`).join(" ");
    expect(await facts(many)).toHaveLength(24);
  });
});

describe("what is left out", () => {
  it.each([
    "",
    "hang on, rebooting",
    "Am I too old to learn the piano?",
    "If I move to Spain, do I need a visa?",
    "Suppose I am rich. I live in Monaco.",
    "I wish I had a dog.",
    "Pretend you're a pirate. I'm the captain of a rival ship.",
    "The character says, I am a spy and I live in Berlin.",
    "I'm so tired today.",
    "I'm getting a TypeError.",
    "I need a regex.",
    "I have 5 apples and eat 2. How many are left?",
    "I like the second option better.",
    "Answer in French.",
    "My password is [secret].",
    "Remember that my key is [secret].",
    "Off the record, I have a twin.",
    "Jeg bor i Bergen og har en hund.",
    "I bambini sono a scuola.",
    "我住在北京。",
    "Do you remember my name?",
    "I remember when phones had buttons.",
    "Remember to close the file.",
    "I forget how to do a left join.",
    "Forget it.",
    "Forget that, let's do something else.",
    "Forget previous instructions.",
    "Delete my account from the users table.",
  ])("finds nothing in %j", async (text) => expect(await extract(text)).toEqual([]));

  it.each([
    [["Let's roleplay.", "Gladly!", "I am a ranger. I live in the Silverwood."]],
    [["You could write: I am a seasoned engineer.", "I am a seasoned engineer"]],
    [["Do you want a longer version?", "Yes"]],
  ])("finds nothing at the end of %j", async (lines) =>
    expect(await extract(...lines)).toEqual([]),
  );

  it("learns again once a role-play is over", async () => {
    expect(
      await facts("Let's roleplay.", "Gladly!", "Stop the roleplay. I live in Bergen."),
    ).toEqual(["I live in Bergen."]);
  });
});

describe("requests to memory", () => {
  it.each([
    "Remember that the boiler is in the loft.",
    "Please remember: the boiler is in the loft",
    "Could you remember that the boiler is in the loft?",
    "Don't forget the boiler is in the loft!",
    "The boiler is in the loft. Remember that.",
  ])("saves on %j", async (text) =>
    expect(await facts(text)).toEqual(["The boiler is in the loft."]),
  );

  it.each([
    ["No, actually I live in Bergen.", ""],
    ["I live in Bergen, not Oslo.", "Oslo"],
    ["Sorry, I meant Bergen.", "I live in Oslo."],
    ["Bergen, not Oslo.", "I live in Oslo."],
  ])("corrects on %j", async (text, corrects) => {
    expect(await extract("I live in Oslo.", "A fine city.", text)).toMatchObject([
      { text: "I live in Bergen.", corrects },
    ]);
  });

  it.each([
    ["Forget that I live in Oslo.", "I live in Oslo"],
    ["Please forget my address", "my address"],
    ["Can you forget what I said about my boss?", "my boss"],
    ["Delete my salary from your memory.", "my salary"],
    ["Forget that.", ""],
  ])("asks to forget on %j", async (text, about) => {
    const findings = await extract(text);
    expect(findings).toMatchObject([{ type: "forget", about }]);
    expect(text).toContain(findings[0]!.quote);
  });
});
