import { expect, it } from "vitest";
import { entity, relation } from "./other-products.ts";
import { file, jsonLines, read } from "./support.ts";

const ada = entity("Ada_Quill", "Rows", "Sings");
const works = relation("Ada_Quill", "works_at", "Mill");

it.each([
  ["lines", jsonLines(ada, works).trim()],
  ["lines with CRLF and a BOM", `\ufeff${jsonLines(ada, works).replaceAll("\n", "\r\n")}`],
  ["a list", [ada, works]],
  ["pretty-printed records", [ada, works].map((each) => JSON.stringify(each, null, 2)).join("\n")],
  ["what read_graph returns", { entities: [ada], relations: [works] }],
])("names the entities in %s", async (_, content) => {
  expect(await read([file("memory.json", content)])).toMatchObject({
    memories: [
      { text: "Ada Quill: Rows", entities: ["Ada Quill"], metadata: { entityType: "person" } },
      { text: "Ada Quill: Sings" },
      { text: "Ada Quill works at Mill", entities: ["Ada Quill", "Mill"] },
    ],
    problems: [],
  });
});

it("keeps what is whole, reports each bad line, and goes on", async () => {
  const lines = [
    'ail"]}',
    `${JSON.stringify(works)}ris"]}`,
    "",
    { other: 1 },
    entity("Bo", 7, "Naps"),
    '{"type":"ent',
  ];
  const { memories, problems } = await read([file("memory.jsonl", jsonLines(...lines))]);
  expect(memories.map(({ text }) => text)).toEqual(["Ada Quill works at Mill", "Bo: Naps"]);
  expect(problems.map(({ code, message }) => `${code} ${/line (\d)/.exec(message)?.[1]}`)).toEqual([
    "damaged 1",
    "damaged 2",
    "invalid_item 4",
    "invalid_item 5",
    "damaged 6",
  ]);
});

it("reads a first line of any length", async () => {
  const many = Array.from({ length: 9000 }, (_, n) => `Has fact ${n}`);
  const { memories } = await read([file("m", jsonLines(entity("Ada", ...many)))]);
  expect(memories).toHaveLength(9000);
});
