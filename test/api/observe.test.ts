import { describe, expect, it } from "vitest";
import { assistant, contentsOf, currentTexts, eventsOf, open } from "./support.ts";
import { recalled, system, user } from "./support.ts";

async function chat() {
  const { ana } = await open();
  return { ana, send: (...messages) => ana.observe({ conversation: "c", messages }) };
}

const turns = (count: number) =>
  Array.from({ length: count }, (_, n) => (n % 2 ? assistant(`a${n}`) : user(`u${n}`)));
const contents = (messages) => messages.map(({ content }) => content);

describe("messages with ids", () => {
  it("are added once", async () => {
    const { ana, send } = await chat();
    const messages = [user("yes", { id: "1" }), user("yes", { id: "2" })];
    expect(await send(...messages)).toEqual({ messageIds: ["1", "2"], added: 2, unchanged: 0 });
    const events = await eventsOf(ana);
    expect(await send(...messages)).toEqual({ messageIds: ["1", "2"], added: 0, unchanged: 2 });
    expect(await eventsOf(ana)).toEqual(events);
  });

  it("are edited in place, and only the new words are recalled", async () => {
    const { ana, send } = await chat();
    await send(user("I keep bees", { id: "1" }), assistant("Lovely"));
    expect((await send(user("I keep goats", { id: "1" }))).added).toBe(1);
    expect(await contentsOf(ana)).toEqual(["I keep goats", "Lovely"]);
    expect(await recalled(ana, '"keep bees"')).toEqual([]);
    expect(await recalled(ana, '"keep goats"')).toEqual(["I keep goats"]);
  });

  it("keep through an edit their labels, and the wish not to be learned", async () => {
    const { ana, send } = await chat();
    const labels = { author: "Ana", at: "2024-05-01T10:00:00Z" };
    const messages = [user("one", { id: "1", ...labels })];
    await ana.observe({ conversation: "c", messages, metadata: { app: "x" }, learn: false });
    await send(user("two", { id: "1" }));
    expect((await ana.conversation("c"))!.messages).toEqual([
      { id: "1", role: "user", content: "two", metadata: { app: "x" }, ...labels },
    ]);
    expect((await eventsOf(ana)).at(-1)).toMatchObject({ revision: 1, learn: false });
  });

  it("take the later of two with one id, also when retried", async () => {
    const { ana, send } = await chat();
    const messages = [user("draft", { id: "1" }), user("final", { id: "1" })];
    expect((await send(...messages)).added).toBe(1);
    expect((await send(...messages)).added).toBe(0);
    expect(await contentsOf(ana)).toEqual(["final"]);
  });

  it("withdraw, when edited, the memories that rested on them alone", async () => {
    const { ana, send } = await chat();
    await send(user("I keep bees", { id: "1" }), user("Bees and hens", { id: "2" }));
    const cite = (...ids) => ({ sources: ids.map((id) => ({ conversation: "c", messageId: id })) });
    const alone = await ana.remember("Keeps bees", cite("1"));
    await ana.remember("Keeps animals", cite("1", "2"));
    await send(user("I keep goats", { id: "1" }));
    expect(await ana.get(alone.id)).toMatchObject({ status: "retired", retiredAs: "withdrawn" });
    expect(await currentTexts(ana)).toEqual(["Keeps animals"]);

    await ana.reinstate(alone.id);
    await send(user("I keep nothing", { id: "1" }), user("None", { id: "2" }));
    expect(await currentTexts(ana)).toEqual(["Keeps bees"]);
  });
});

describe("messages without ids", () => {
  it("get the same ids when a growing transcript is resent", async () => {
    const { ana, send } = await chat();
    let known: string[] = [];
    for (let length = 1; length <= 8; length++) {
      const { messageIds, added } = await send(...turns(length));
      expect([added, messageIds.slice(0, -1)]).toEqual([1, known]);
      known = messageIds;
    }
    for (const length of [2, 3, 8]) expect((await send(...turns(length))).added).toBe(0);
    expect(await contentsOf(ana)).toEqual(contents(turns(8)));
  });

  it.each([
    [2, []],
    [5, []],
    [2, [system("Be brief")]],
    [5, [system("Be brief")]],
  ])("are held once as a window of %i slides far, after %j", async (size, pinned) => {
    const { ana, send } = await chat();
    for (let end = 1; end <= 100; end++) await send(...pinned, ...turns(end).slice(-size));
    expect(await contentsOf(ana)).toEqual(contents([...pinned, ...turns(100)]));
  });

  it("are held once under a system prompt that changes each turn", async () => {
    const { ana, send } = await chat();
    for (let end = 1; end <= 6; end++) await send(system(`s${end}`), ...turns(end).slice(-2));
    expect((await contentsOf(ana))!.filter((text) => text[0] !== "s")).toEqual(contents(turns(6)));
  });

  it.each([3, 4, Infinity])("add only a regenerated answer, in a window of %d", async (size) => {
    const { ana, send } = await chat();
    await send(...turns(4));
    const branch = [...turns(3), assistant("again"), user("next"), assistant("last")];
    for (const end of [4, 5, 6]) await send(...branch.slice(0, end).slice(-size));
    expect(await contentsOf(ana)).toEqual([...contents(turns(4)), "again", "next", "last"]);
  });

  it("add only the new answer to a lone question", async () => {
    const { send } = await chat();
    const question = user("Where should I go running today?");
    await send(question, assistant("By the lake"));
    expect(await send(question, assistant("In the hills"))).toMatchObject({ added: 1 });
  });

  it("add only a reworded question and what follows it", async () => {
    const { ana, send } = await chat();
    await send(...turns(4));
    await send(...turns(2), user("reworded"));
    await send(...turns(2), user("reworded"), assistant("reply"));
    expect(await contentsOf(ana)).toEqual([...contents(turns(4)), "reworded", "reply"]);
  });

  it("are recognised behind a summary of earlier turns", async () => {
    const { send } = await chat();
    const latest = [user("Which ferry goes to the island?"), assistant("The noon one")];
    await send(...turns(4), ...latest);
    expect((await send(assistant("So far: travel"), ...latest, user("Thanks"))).added).toBe(2);
  });

  it.each([
    ["alone", [[user("yes")], [assistant("Sure?")], [user("yes")]]],
    ["in one call", [[user("yes"), user("yes")]]],
    [
      "with its answer",
      [
        [user("yes"), assistant("Saved")],
        [user("yes"), assistant("Sent")],
      ],
    ],
    [
      "with the same answer",
      [
        turns(2),
        [user("yes"), assistant("Done")],
        [user("no"), assistant("Done")],
        [user("yes"), assistant("Done")],
      ],
    ],
    [
      "at another time",
      [[user("yes", { at: "2024-05-01T10:00Z" })], [user("yes", { at: "2024-05-01T10:01Z" })]],
    ],
    [
      "on the same day",
      [
        [user("yes", { at: "2024-05-01" })],
        [assistant("Sure?")],
        [user("yes", { at: "2024-05-01" })],
      ],
    ],
    ["by someone else", [[user("yes", { author: "Ana" })], [user("yes", { author: "Bo" })]]],
  ])('keep a second "yes" %s', async (_, calls) => {
    const { ana, send } = await chat();
    for (const messages of calls) await send(...messages);
    expect(await contentsOf(ana)).toEqual(contents(calls.flat()));
  });

  it("keep repeats in a resent transcript, even when all bear one time", async () => {
    for (const at of [undefined, "2024-05-01T10:00:00Z"]) {
      const { ana, send } = await chat();
      const said = ["yes", "ok", "yes", "ok", "yes", "yes"].map((text) => user(text, { at }));
      for (let end = 1; end <= said.length; end++) await send(...said.slice(0, end));
      expect(await contentsOf(ana)).toEqual(contents(said));
    }
  });

  it("are told apart by their attachments", async () => {
    const { ana, send } = await chat();
    await send(user("", { attachments: [{ name: "a.txt", text: "first" }] }));
    await send(user("", { attachments: [{ name: "b.txt", text: "second" }] }));
    expect((await ana.conversation("c"))!.messages).toHaveLength(2);
  });

  it("are recognised by their times, however far back", async () => {
    const { send } = await chat();
    const first = user("hello", { at: "2024-05-01T10:00:00Z" });
    await send(first, ...turns(200));
    expect((await send(first)).added).toBe(0);
  });

  it("do not undo an edit made by id", async () => {
    const { ana, send } = await chat();
    const { messageIds } = await send(...turns(4));
    await send(user("edited", { id: messageIds[0] }));
    expect((await send(...turns(5))).added).toBe(1);
    expect((await send(user("edited"), ...turns(6).slice(1))).added).toBe(1);
    expect(await contentsOf(ana)).toEqual(["edited", ...contents(turns(6).slice(1))]);
  });
});

describe("resending what was forgotten", () => {
  const secret = "My locker code is four two one";

  it.each([{}, { id: "s" }, { at: "2024-05-01T10:00:00Z" }])(
    "leaves it out: %j",
    async (fields) => {
      const { ana, send } = await chat();
      const transcript = [...turns(2), user(secret, fields), assistant("Noted"), user("Bye")];
      const { messageIds } = await send(...transcript);
      await ana.forgetMessage("c", messageIds[2]);
      expect(await send(...transcript)).toEqual({ messageIds, added: 0, unchanged: 5 });
      expect((await send(transcript[2])).added).toBe(0);
      expect(await contentsOf(ana)).toEqual(["u0", "a1", "Noted", "Bye"]);
    },
  );

  it("lets a forgotten conversation carry on with only what is new", async () => {
    const { ana, send } = await chat();
    await send(system("Be brief"), ...turns(4));
    await ana.forgetConversation("c");
    expect((await send(system("Be brief"), ...turns(4))).added).toBe(0);
    expect(await ana.conversation("c")).toBeUndefined();
    await send(...turns(5));
    await send(...turns(6));
    expect(await contentsOf(ana)).toEqual(["u4", "a5"]);
  });
});

it("pages conversations in the order they began, whatever is renamed meanwhile", async () => {
  const { ana } = await open();
  for (const conversation of ["a", "b", "c"])
    await ana.observe({ conversation, messages: turns(2) });
  const first = await ana.conversations({ limit: 2 });
  await ana.observe({ conversation: "a", title: "Renamed", messages: [] });
  expect(first.items.map(({ id }) => id)).toEqual(["c", "b"]);
  expect(await ana.conversations({ cursor: first.cursor })).toEqual({
    items: [{ id: "a", title: "Renamed", messageCount: 2, startedAt: expect.any(String) }],
  });
});
