import { expect, it } from "vitest";
import { chat, file, folder, read, zip } from "./support.ts";

const factsIn = async (content: unknown) =>
  (await read([file("facts.txt", content)])).memories.map(({ text }) => text);

it.each([
  ["lines", "Likes tea\nRows in Tromsø"],
  ["paragraphs", "\n\nLikes tea\n\n\nRows in Tromsø\n"],
  ["bullets", "- Likes tea\n* Rows in Tromsø"],
  ["pasted bullets", "\t•\tLikes tea\n\t•\tRows in Tromsø"],
  ["numbers", "1. Likes tea\n2) Rows in Tromsø"],
  ["checkboxes", "[x] Likes tea\n- [ ] Rows in Tromsø"],
  ["headings", "Me\n===\n# Food\nLikes **tea**\n\n---\n**Sport**\n- Rows in Tromsø"],
  ["front matter and a comment", "---\nname: me\n---\n<!-- a\nb -->\nLikes tea\nRows in Tromsø"],
  ["a code block", "```text\n[unknown] - Likes tea\nRows in Tromsø\n```"],
  ["a wrapped bullet", "- Likes tea\n- Rows in\n  Tromsø"],
  ["CRLF and a BOM", "\ufeff- Likes tea\r\n- Rows in Tromsø\r\n"],
  ["UTF-16", Buffer.from("\ufeff• Likes tea\r\n• Rows in Tromsø", "utf16le")],
])("reads %s", async (_, content) => {
  expect(await factsIn(content)).toEqual(["Likes tea", "Rows in Tromsø"]);
});

it.each([
  ["likes tea\nrows daily", ["likes tea", "rows daily"]],
  ["- Has a dog. It is called Rex.", ["Has a dog. It is called Rex."]],
  ["1.5 m tall\n2019 was a good year", ["1.5 m tall", "2019 was a good year"]],
  [
    "Allergic to:\n- nuts\n- soy\nLikes tea",
    ["Allergic to: nuts", "Allergic to: soy", "Likes tea"],
  ],
  ["- Sister Mia\n  - Is a vet\n- Rows", ["Sister Mia", "Sister Mia: Is a vet", "Rows"]],
  ["| Pet | Age |\n|--|--|\n| Rex | 3 |", ["Pet: Rex; Age: 3"]],
  [
    "Allergic to:\npeanuts\nshellfish\nLikes tea",
    ["Allergic to: peanuts", "Allergic to: shellfish", "Likes tea"],
  ],
  ["Mia:\nVet\nLives in Oslo\n\nLikes tea", ["Mia: Vet", "Mia: Lives in Oslo", "Likes tea"]],
  ["Cats:\n\nTom\n\nKit\n\nDogs:\nRex", ["Cats: Tom", "Cats: Kit", "Dogs: Rex"]],
  ["- Avoids:\n- dill\n- Likes tea", ["Avoids: dill", "Likes tea"]],
  [
    "## Allergies\n- Peanuts\n## Favourite foods\n- Pizza\n## Sister Mia\n- Lives in Oslo",
    ["Allergies: Peanuts", "Favourite foods: Pizza", "Sister Mia: Lives in Oslo"],
  ],
  [
    "# Memories\n## Bo\n### Work\n- Is a vet\n## Health\n- Asthma\n- Runs twice a week",
    ["Bo: Is a vet", "Health: Asthma", "Runs twice a week"],
  ],
  ["## No longer true\n- I live in Oslo", ["No longer true: I live in Oslo"]],
  ["## Allergien\n- Nüsse", ["Allergien: Nüsse"]],
  ["**Is allergic to peanuts**", ["Is allergic to peanuts"]],
  ["**Vegan**\n**Pets**\n- Rex\n\n**Work**", ["Vegan", "Pets: Rex"]],
  ["**Is allergic to peanuts**\nLikes tea", ["Is allergic to peanuts", "Likes tea"]],
  ["Here is everything I remember about you:\n- Likes tea\n- Vegan", ["Likes tea", "Vegan"]],
  ["Sure! Below is what I've picked up about you so far:\nLikes tea", ["Likes tea"]],
  ["What I know about your son:\n- Likes tea", ["What I know about your son: Likes tea"]],
  ["- 17. May is a holiday", ["17. May is a holiday"]],
  ["漆器が好き", ["漆器が好き"]],
])("splits %j", async (content, facts) => {
  expect(await factsIn(content)).toEqual(facts);
});

it("dates a fact by its tag and labels it by its heading", async () => {
  const { memories } = await read([file("m.md", "[2025-03-01] - Rows\n## Dislikes\n- Dill")]);
  expect(memories).toEqual([
    { type: "memory", text: "Rows", saidAt: "2025-03-01T00:00:00.000Z" },
    {
      type: "memory",
      text: "Dislikes: Dill",
      context: "Dislikes",
      metadata: { section: "Dislikes" },
    },
  ]);
});

it.each([
  ["a", new Uint8Array([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]), "not in a known format"],
  ["a.txt", `${"Likes tea\n".repeat(900)}\0`, "binary"],
  ["a.txt", Buffer.from("Rows in Tromsø", "latin1"), "Save it as UTF-8"],
  ["a.txt", "<!doctype html>\nLink has expired", "not in a known format"],
  ["a.txt", '[{"memory": "Likes tea', "not in a known format"],
  ["a.txt", '["Likes tea", "Rows"]', "not in a known format"],
  ["a.txt", 'tea",\n"id": "1",\n"memory": "Rows"\n}]', "piece of JSON"],
  ["a.json", "Likes tea\nRows daily", "does not start as JSON"],
  ["a.csv", "id,memory\n1,Likes tea", "not in a known format"],
  ["a.md", "", "holds no facts"],
  ["a.md", "# Only a heading", "holds no facts"],
])("refuses %s, case %#", async (name, content, words) => {
  await expect(read([file(name, content)])).rejects.toMatchObject({
    code: "import_unrecognised",
    message: expect.stringContaining(words),
  });
});

it("takes no facts from text in or beside an export", async () => {
  const files = { "README.txt": "Thank you for exporting", "c.json": [chat("a")] };
  const loose = Object.entries(files).map(([name, content]) => file(name, content));
  for (const sources of [[file("a.zip", await zip(files))], [folder(files)], loose]) {
    expect(await read(sources)).toMatchObject({ ids: ["a"], memories: [] });
  }
  expect((await read(loose)).problems[0]?.message).toContain("import it on its own");
});
