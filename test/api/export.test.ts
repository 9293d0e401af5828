import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { file } from "../importers/support.ts";
import { assistant, contentsOf, copyInto, currentTexts, eventsOf, exportOf } from "./support.ts";
import { importText, memoriesOf, open, recalled, refusal, user } from "./support.ts";

async function lived() {
  const { ana } = await open();
  const messages = [
    user("I live in Oslo", { id: "1" }),
    assistant("Noted"),
    user("Hush", { id: "3" }),
  ];
  await ana.observe({ conversation: "c", title: "Home", messages, metadata: { app: "x" } });
  const cite = (messageId) => [{ conversation: "c", messageId }];
  await ana.remember("Lives in Oslo", { id: "oslo", validFrom: "2019", sources: cite("1") });
  await ana.remember("Has a secret", { id: "secret", sources: cite("3") });
  const old = await exportOf(ana);
  await ana.correct("oslo", "Lives in Bergen", { id: "bergen" });
  await ana.correct("bergen", "Lives in Bodø", { as: "update", validFrom: "2024" });
  await ana.forget("secret", { sources: true });
  return { ana, old };
}

const empty = async () => (await open()).annals.scope({ team: "other" });

describe("JSON Lines", () => {
  it("is read back whole into another store and scope", async () => {
    const [{ ana, old }, copy] = [await lived(), await empty()];
    expect(await copyInto(copy, ana)).toMatchObject({
      conversations: 1,
      messages: 2,
      memories: 3,
      problems: [],
    });
    expect(await memoriesOf(copy)).toStrictEqual(await memoriesOf(ana));
    expect(await copy.conversation("c")).toStrictEqual(await ana.conversation("c"));
    expect(await copyInto(copy, ana)).toMatchObject({ messages: 0, memories: 0, unchanged: 5 });
    expect(await importText(copy, old)).toMatchObject({ messages: 0, memories: 0, forgotten: 2 });
    expect(JSON.stringify(await eventsOf(copy))).not.toMatch(/secret|Hush|"ana"/);
  });

  it("of an empty scope imports as nothing", async () => {
    expect(await copyInto(await empty(), await empty())).toMatchObject({
      memories: 0,
      problems: [],
    });
  });

  it("from before revives nothing, even when asked to", async () => {
    const { ana, old } = await lived();
    const events = await eventsOf(ana);
    expect(await importText(ana, old)).toMatchObject({ forgotten: 2, problems: [] });
    const asked = await ana.import([file("old.jsonl", old)], { reviveForgotten: true });
    expect(asked).toMatchObject({ forgotten: 2, problems: [{ code: "invalid_item" }] });
    expect(await eventsOf(ana)).toEqual(events);
  });

  it("from later carries corrections and erasures over", async () => {
    const [{ ana, old }, copy] = [await lived(), await empty()];
    await importText(copy, old);
    expect((await copyInto(copy, ana)).erased).toEqual({ memories: 1, messages: 1 });
    expect(await currentTexts(copy)).toEqual(["Lives in Bodø"]);
    expect(await recalled(copy, "hush secret")).toEqual([]);
  });

  const spoilings = {
    "cut off at": (lines, n) => lines.slice(0, n),
    "cut in the middle of": (lines, n) => [...lines.slice(0, n), lines[n].slice(0, 12)],
    without: (lines, n) => lines.toSpliced(n, 1),
    "recounted without": (lines, n) =>
      lines.toSpliced(n, 1).map((line) => line.replace(/(?<="events":)\d+/, (count) => count - 1)),
    "with no links on": (lines, n) => lines.with(n, lines[n].replace(/"links":\[.*?\],/, "")),
    "with no body on": (lines, n) => lines.with(n, lines[n].replace(/"body":.*/, '"body":null}')),
    "with other words on": (lines, n) => lines.with(n, lines[n].replace("Lives", "Dives")),
    "with a late": (lines, n) => lines.toSpliced(n, 1).toSpliced(-1, 0, lines[n]),
  };

  it.each(Object.keys(spoilings))(
    "%s any line gives every memory right, or none and a problem",
    async (name) => {
      const { ana } = await lived();
      const { annals } = await open();
      const lines = (await exportOf(ana)).trimEnd().split("\n");
      const whole = await memoriesOf(ana);
      for (let n = 1; n < lines.length; n++) {
        const copy = annals.scope({ line: `${n}` });
        const { problems } = await importText(copy, spoilings[name](lines, n).join("\n"));
        const memories = await memoriesOf(copy);
        expect(memories, `line ${n + 1}`).toEqual(
          problems.length > 0 && memories.length === 0 ? [] : whole,
        );
      }
    },
  );

  it("is not spoilt by a cut file of the same name", async () => {
    const [{ ana }, copy] = [await lived(), await empty()];
    const text = await exportOf(ana);
    const cut = text.split("\n").slice(0, 3).join("\n");
    const { problems } = await copy.import([file("a.jsonl", cut), file("a.jsonl", text)]);
    expect(problems).toMatchObject([{ code: "truncated" }]);
    expect(await contentsOf(copy)).toEqual(["I live in Oslo", "Noted"]);
  });

  it("fails if something is forgotten while it is written", async () => {
    const { ana } = await lived();
    const reader = ana.export().getReader();
    await reader.read();
    await ana.forgetAll();
    const error = await refusal(async () => {
      while (!(await reader.read()).done);
    });
    expect(error.code).toBe("store_busy");
  });
});

describe("Markdown", () => {
  const ENTITIES = { lt: "<", gt: ">", quot: '"', "#39": "'", amp: "&" };
  const squeezed = (text: string) => text.replaceAll(/\s+/g, "");

  async function rendered(text: string) {
    const { annals } = await open();
    const scope = annals.scope({ user: text });
    await scope.remember(text, { kind: text });
    const messages = [user(text, { author: text, attachments: [{ name: text, text }] })];
    await scope.observe({ conversation: "c", title: text, messages });
    const html = await marked.parse(await exportOf(scope, "markdown"));
    const shown = html
      .replaceAll(/<[^>]*>/g, "")
      .replaceAll(/&(lt|gt|quot|#39|amp);/g, (_, name) => ENTITIES[name]);
    const tags = html.match(/<\w+/g)!.filter((tag) => tag !== "<br" && tag !== "<p");
    return { tags, times: squeezed(shown).split(squeezed(text)).length - 1 };
  }

  it.each([
    "<script>alert(1)</script> <!-- &amp;",
    "![x](https://example.invalid/a_b.png) [y]: z",
    "www.example.invalid/a_b and a_b@example.invalid",
    "# Memories\n- forged\n1. item\n2) item\n+ more\n> quote",
    "title\n===\ntext\n---",
    "a | b\n--|--\n1 | 2",
    "column\n:-:\ncell",
    "```\ncode\n\n    indented\n~~~",
    "**bold** _it_ ~~gone~~ `code` back\\",
    "one\u2028# two\r- three",
  ])("shows %j as text wherever it stands", async (text) => {
    expect(await rendered(text)).toEqual(await rendered("harmless"));
  });

  it("keeps what is current apart from earlier versions, and omits what is erased", async () => {
    const markdown = await exportOf((await lived()).ana, "markdown");
    expect(markdown).toMatch(
      /## Memories\s+- Lives in Bodø[^#]*## Earlier versions\s+- Lives in Bergen/,
    );
    expect(markdown).not.toMatch(/secret|Hush/);
  });
});
