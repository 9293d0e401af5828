import { describe, expect, it } from "vitest";
import { PROJECTS, sample } from "./claude-samples.ts";
import { file, read } from "./support.ts";

const readMemory = (record: object) => read([file("m.json", record)]);

describe("prose", () => {
  it("becomes undated statements without headings", async () => {
    const { memories } = await read([sample("claude-blocks.zip")]);
    expect(memories).toEqual([
      ...[
        "Casimir is a sign painter who rents a studio in Ghent.",
        "Casimir keeps a tortoise named Ottoline.",
        "He never drinks coffee.",
        "He is lettering a 1926 tram for a museum.",
        "He tested three brands of enamel.",
        "He drove a delivery van for six years.",
        "Quote prices in euros.",
      ].map((text) => ({ type: "memory", text })),
      {
        type: "memory",
        text: "Invoices go out each Friday.",
        context: PROJECTS.orders,
        metadata: { project: "Order book" },
      },
    ]);
  });

  it.each([
    ["Sees Dr. Okafor in St. Ives. Likes tea.", ["Sees Dr. Okafor in St. Ives.", "Likes tea."]],
    ["Reads J. R. Hartley, e.g. Fly Fishing.", ["Reads J. R. Hartley, e.g. Fly Fishing."]],
    ["Has a Ph.D. From the U.S. Navy.", ["Has a Ph.D. From the U.S. Navy."]],
    ["Uses Node.js 20.1 & <b>R&D</b>. Why?", ["Uses Node.js 20.1 & <b>R&D</b>.", "Why?"]],
    ["Writes in Vue.js. Lives in Oslo.", ["Writes in Vue.js.", "Lives in Oslo."]],
    ["漆器が好き。京都に住む。", ["漆器が好き。", "京都に住む。"]],
    ["# Work\r\n**Trabajo**\r\nIs a **baker**.", ["Is a baker."]],
    ["**Never use emoji.**\n\n- **Vegan**", ["Never use emoji.", "Vegan"]],
    ["Runs a bakery\nin Leeds\nOwns a van", ["Runs a bakery in Leeds", "Owns a van"]],
    ["Allergic to:\n\n- nuts\n- kiwi", ["Allergic to: nuts", "Allergic to: kiwi"]],
    ["**Allergic to:**\n- nuts", ["Allergic to: nuts"]],
    ["**Work:**\n\nIs a baker.", ["Is a baker."]],
    ["1. Pets:\n   - Rex\n2. Uses `a_b`", ["Pets: Rex", "Uses a_b"]],
    ["Blogs at [Crumb](https://example.invalid).", ["Blogs at Crumb (https://example.invalid)."]],
    ["| Pet | Age |\n|-|-|\n| Rex | 4 |", ["Pet: Rex; Age: 4"]],
    ["---\nIs tall.\n\n---\n\n> Is kind.", ["Is tall.", "Is kind."]],
    ["Has a\0 cat.\n\nHas a cat.", ["Has a cat."]],
  ])("splits %j", async (conversations_memory, statements) => {
    const { memories } = await readMemory({ conversations_memory });
    expect(memories.map(({ text }) => text)).toEqual(statements);
  });
});

describe("memory files", () => {
  const memories = "claude-manifest/memories-000.zip";
  const projects = "claude-manifest/projects-000.zip";

  it.each([
    ["before", [projects, memories]],
    ["after", [memories, projects]],
  ])("follow the prose, dated and labelled, with projects %s them", async (_, names) => {
    const saidAt = "2026-08-07T17:45:10.987Z";
    const { absent, survey } = PROJECTS;
    const profile = {
      saidAt,
      context: "/profile.md",
      metadata: { path: "/profile.md", name: "profile", description: "About the user" },
    };
    expect((await read(names.map(sample))).memories).toEqual(
      [
        { text: "Philippa lives in Swansea." },
        {
          text: "The rock samples sit in numbered trays.",
          context: absent,
          metadata: { project: absent },
        },
        { text: "Lives in Hobart", ...profile },
        { text: "Works as a hydrologist", ...profile },
        {
          text: "Her cousin Rafe breeds alpacas",
          saidAt,
          context: "/people/rafe.md",
          metadata: { path: "/people/rafe.md", name: "rafe", description: "Her cousin" },
        },
        {
          text: "The survey covers four flooded passages",
          saidAt,
          context: survey,
          metadata: {
            path: `/projects/${survey}/overview.md`,
            name: "overview",
            description: "Progress so far",
            project: "Cave survey",
          },
        },
      ].map((memory) => ({ type: "memory", ...memory })),
    );
  });

  it("tell apart one statement about two people", async () => {
    const memory_files = ["ana", "bo"].map((name) => ({
      path: `/people/${name}.md`,
      content: `---\r\nname: "${name}"\r\n---\r\n- [stated] [inferred] Likes tea`,
    }));
    expect((await readMemory({ memory_files })).memories).toMatchObject([
      { text: "Likes tea", context: "/people/ana.md", metadata: { name: "ana" } },
      { text: "Likes tea", context: "/people/bo.md", metadata: { name: "bo" } },
    ]);
  });

  it("report what is unreadable and keep the rest", async () => {
    const { memories: kept, problems } = await readMemory({
      conversations_memory: 7,
      project_memories: { p: null },
      memory_files: [null, { path: "/a.md", content: "Likes tea", updated_at: "lately" }],
    });
    expect(kept).toEqual([
      { type: "memory", text: "Likes tea", context: "/a.md", metadata: { path: "/a.md" } },
    ]);
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringContaining("unreadable conversations_memory"),
      expect.stringContaining("unreadable memory file"),
      expect.stringContaining("(/a.md) whose time is not ISO 8601"),
    ]);
  });
});
