import { describe, expect, it } from "vitest";
import { exportOf, recalled, user } from "../api/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { open, openScripted, say, texts } from "./support.ts";

it("lists distilled memories by entity and by their message's metadata", async () => {
  const { ana } = await open();
  const messages = [user("My sister Mira lives in Bergen."), user("I work at Norrvik.")];
  const metadata = { app: "chat" };
  await ana.outcome((await ana.observe({ conversation: "c", messages, metadata })).messageIds);
  expect((await ana.entities()).map(({ name }) => name)).toEqual(["Bergen", "Mira", "Norrvik"]);
  const { items } = await ana.list({ filter: { entity: "Mira", metadata } });
  expect(texts(items)).toEqual([expect.stringContaining("Bergen")]);
});

it("answers a question about a time with what was true then", async () => {
  const { ana } = await open();
  await say(ana, "I live in Oslo.", { conversation: "a", at: "2022-02-01T10:00:00Z" });
  await say(ana, "I moved to Bergen in May.", { conversation: "b", at: "2024-08-01T10:00:00Z" });
  const only = "memories";
  expect(await recalled(ana, "Where did I live in 2023?", { only })).toEqual(["I live in Oslo."]);
  expect(await recalled(ana, "Oslo Bergen", { only, asOf: "2024-06" })).toEqual([
    expect.stringContaining("Bergen"),
  ]);
});

it("keeps a secret from remembered text, findings, snippets and the embedder", async () => {
  const key = ["sk", "proj", "Zx81kQpL0aVt7RmN3cYw5HsD9fGj2UeB4iOq"].join("-");
  const [embedder, embedded] = [toyEmbedder(), []];
  embedder.answer = (given) => (embedded.push(...given), embedder.answerWell(given));
  const finding = { type: "fact", text: `Uses ${key}`, quote: key, kind: key, entities: [key] };
  const extractor = { id: "leaky", extract: async () => [finding] };
  const { annals, ana } = await openScripted({ embedder, extractor });
  expect((await ana.remember(`The staging key is ${key}`)).text).toBe(
    "The staging key is [secret]",
  );
  expect((await say(ana, "Hello.")).saved).toMatchObject([{ text: "Uses [secret]" }]);
  expect(await exportOf(ana)).not.toContain(key);

  await ana.observe({ conversation: "d", messages: [user(`Deploy with ${key}`)], learn: false });
  await annals.idle();
  expect(await recalled(ana, `Deploy ${key}`)).toContain("Deploy with [secret]");
  expect(embedded.join()).not.toContain(key);
});

describe("screens", () => {
  const at = (time) => `2025-03-01T${time}Z`;

  it("are shown on memories of around the same time, nearest first, until forgotten", async () => {
    const { ana } = await openScripted();
    const notes = { Mail: "09:57:00", Maps: "09:58:30", Notes: "10:00:20", Chess: "10:02:01" };
    for (const [app, time] of Object.entries(notes)) await ana.noteScreen({ app, at: at(time) });
    const { saved } = await say(ana, "My home is Oslo.", { at: at("10:00:00") });
    expect(saved[0].screens.map(({ app }) => app)).toEqual(["Notes", "Maps"]);
    await ana.forgetScreens();
    expect(await ana.get(saved[0].id)).not.toHaveProperty("screens");
    expect(await exportOf(ana)).not.toContain("Maps");
  });

  it.each([
    ["https://ana:pw@example.com/a?q=rash#top", "https://example.com/a"],
    ["https://example.com/cart;jsessionid=1234", "https://example.com/cart"],
    ["data:text/html,<p>The page itself</p>", "data:"],
  ])("keep only the place of %s", async (url, kept) => {
    const { ana } = await openScripted();
    await ana.noteScreen({ app: "Browser", url });
    expect((await ana.remember("A note")).screens).toMatchObject([{ url: kept }]);
  });
});
