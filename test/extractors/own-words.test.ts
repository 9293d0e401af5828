import { describe, expect, it } from "vitest";
import { ownWords, unquoted } from "../../src/domain/wording/own-words.ts";

describe("ownWords", () => {
  it.each([
    "I live in Bergen.",
    'My favourite novel is "The Left Hand of Darkness".',
    "Remember this: I take the 7:15 train.",
    "Correction: I have two cats.",
    "A few things about me:\n- I teach maths\n- I keep bees",
    "I'm Ana's sister, and my parents' house isn't far.",
    "I wrap everything in a <div> out of habit.",
  ])("keeps %j whole", (content) => expect(ownWords(content)).toBe(content));

  it.each([
    ["fenced code", "Why?\n```js\n// I am a cat\n```\nI use Vim.", "Why?\nI use Vim."],
    ["an unclosed fence", "I use Vim.\n```\nI am a cat", "I use Vim."],
    ["indented code", "I use Vim.\n\n    I am a cat", "I use Vim."],
    ["a shell line", "export API_TOKEN=abc123\nI deploy on Fridays.", "I deploy on Fridays."],
    ["a trace", "TypeError: I am null\nat run (a.js:1:2)\nI use Vim.", "I use Vim."],
    ["JSON", '{\n"bio": "I am a cat"\n}\nI use Vim.', "I use Vim."],
    ["a block quote", "> I am a cat\nI am not.", "I am not."],
    ["recalled text", "<memory>I live in Oslo.</memory>I use Vim.", "I use Vim."],
    ["a block that closes early", "<memory>a</memory> I am a cat</memory>Hello", "Hello"],
    ["an unclosed block", "Hello <memory>I live in Oslo.", "Hello"],
    ["dictation", "I use Vim. Translate this: I am a cat.", "I use Vim. Translate this:"],
    ["a draft", "Can you proofread my essay?\n\nI was born at sea.", "Can you proofread my essay?"],
    [
      "a draft before its request",
      "I was born at sea.\n\nShorten the above.",
      "Shorten the above.",
    ],
    ["a letter", "Hi Tom,\nI am in Rome.\nBest,\nEva\n\nEva is my boss.", "Eva is my boss."],
    ["a transcript", "Tom: I am a vet.\nEva: I am not.\nWho is right?", "Who is right?"],
    [
      "a long quotation",
      'Odd line, "I am a cat and as yet I have no name at all" no?',
      "Odd line,\nno?",
    ],
  ])("drops %s", (_, content, own) => expect(ownWords(content)).toBe(own));

  it.each(["a", " ", "\n", "<a>", "<a ", "“", " 'a", ": ", "ab. ", "`", "A: b\n", "fix:\n>\n"])(
    "gets through 4 MB of %j",
    (unit) => {
      const content = `I use Vim.\n${unit.repeat(4_000_000 / unit.length)}`;
      expect(unquoted(ownWords(content)).slice(0, 10)).toBe("I use Vim.");
    },
    30_000,
  );
});

describe("unquoted", () => {
  it.each([
    '"forget my name"',
    "“forget my name”",
    "'forget my name'",
    "`forget my name`",
    '"forget my name',
  ])("blanks %s", (quotation) =>
    expect(unquoted(`He sang ${quotation}`)).toBe("He sang ".padEnd(8 + quotation.length)),
  );

  it("does not take apostrophes for quotation marks", () => {
    const text = "Forget that I'm at my parents' house.";
    expect(unquoted(text)).toBe(text);
  });
});
