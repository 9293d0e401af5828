import { describe, expect, it } from "vitest";
import { file, fixture, read } from "./support.ts";

const readMemory = (record: object) => read([file("m.json", record)]);

describe("prose", () => {
  it("becomes undated statements without headings", async () => {
    const { memories } = await read([fixture("claude-blocks.zip")]);
    expect(memories).toEqual([
      ...[
        "Tobiah is a piano tuner who runs a workshop in Tartu.",
        "Tobiah has a greyhound called Pembleton.",
        "He does not eat shellfish.",
        "He is restoring a 1911 upright for a village hall.",
        "He compared suppliers of hammer felt.",
        "He trained as a cabinetmaker before changing trade.",
        "Give measurements in millimetres.",
      ].map((text) => ({ type: "memory", text })),
      {
        type: "memory",
        text: "The ledger is closed every quarter.",
        context: "ea6973a3-b481-430b-a289-81fc8a2f7bf5",
        metadata: { project: "Workshop ledger" },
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
  const memories = fixture("claude-manifest/memories-000.zip");
  const projects = fixture("claude-manifest/projects-000.zip");

  it.each([
    ["before", [projects, memories]],
    ["after", [memories, projects]],
  ])("follow the prose, dated and labelled, with projects %s them", async (_, sources) => {
    const saidAt = "2026-09-18T09:30:00.120Z";
    const absent = "50c1f58b-e7f5-447e-8f53-d64c094783c2";
    const atlas = "aa8b8b1a-5939-46d0-aa39-326cbd837079";
    const profile = {
      saidAt,
      context: "/profile.md",
      metadata: { path: "/profile.md", name: "profile", description: "Who the user is" },
    };
    expect((await read(sources)).memories).toEqual(
      [
        { text: "Yevgenia lives in Aberdeen." },
        {
          text: "The herbarium labels use archival ink.",
          context: absent,
          metadata: { project: absent },
        },
        { text: "Lives in Invercargill", ...profile },
        { text: "Works as a field botanist", ...profile },
        {
          text: "Her brother Anselm repairs accordions",
          saidAt,
          context: "/people/anselm.md",
          metadata: { path: "/people/anselm.md", name: "anselm", description: "Her brother" },
        },
        {
          text: "The atlas uses a ten kilometre grid",
          saidAt,
          context: atlas,
          metadata: {
            path: `/projects/${atlas}/overview.md`,
            name: "overview",
            description: "State of the atlas",
            project: "Lichen atlas",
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
