import { describe, expect, it } from "vitest";
import { commandLine, EXAMPLE_EXPORT } from "./support.ts";

const [NORRVIK, FJORDLINE] = ["I work at Norrvik.", "I work at Fjordline now."];
const said = (text: string, id: string) => ["observe", text, "--conversation", "c1", "--id", id];

describe("observe", () => {
  it("prints what was saved and retired, and get and history say why", async () => {
    const { annals, json } = await commandLine();
    await json(...said(NORRVIK, "m1"));
    expect((await annals(...said(FJORDLINE, "m2"))).stdout).toMatch(
      /^Added message m2\nSaved\n\w{8} {2}I work at Fjordline.*\nRetired\n\w{8} {2}I work at Norrvik/s,
    );

    const [{ id, extractor, verdicts }] = (await json("list")).items;
    const why = `by ${verdicts[0].judge}: ${verdicts[0].reason}`;
    for (const command of ["get", "history"]) {
      const { stdout } = await annals(command, id);
      expect(stdout.split(why)).toHaveLength(2);
      expect(stdout).toMatch(new RegExp(`c1/m2.*istilled by +${extractor}`, "s"));
    }
  });

  it("erases when asked to, and declines under --no-spoken-erasure", async () => {
    const { annals, json, texts } = await commandLine();
    const { id } = await json("remember", NORRVIK);
    const request = "Forget that I work at Norrvik.";
    expect(await annals(...said(request, "m1"), "--no-spoken-erasure")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/Declined\nm1 {2}Forgetting by asking is turned off/),
    });
    expect(await texts()).toEqual([NORRVIK]);
    expect((await annals(...said(request, "m2"))).stdout).toContain(`Erased\n${id.slice(0, 8)}\n`);
    expect(await texts()).toEqual([]);
  });

  it("takes a message again after it was forgotten, and learns nothing", async () => {
    const { annals, json } = await commandLine();
    await json(...said(NORRVIK, "m1"));
    await json("forget", "--conversation", "c1");
    expect(await annals(...said(NORRVIK, "m1"))).toEqual({
      code: 0,
      stdout: "Already seen: message m1\n",
      stderr: "",
    });
  });

  it("with --json prints the library's result, and outcome prints the rest", async () => {
    const { annals, json, library } = await commandLine();
    expect(await json(...said(NORRVIK, "first"), "--no-wait")).toEqual({
      messageIds: ["first"],
      added: 1,
      unchanged: 0,
    });
    expect(await json("jobs")).toEqual({ pending: 1, failed: [] });
    const outcome = await json("outcome", "first");
    expect(outcome.saved).toMatchObject([{ text: NORRVIK }]);
    expect(outcome).toEqual(await library((scope) => scope.outcome(["first"])));
    expect(await json("outcome", "firs")).toEqual(outcome);
    expect(await json("outcome", "firs", "--conversation", "c1")).toEqual(outcome);
    expect((await annals("outcome", "nope")).stderr).toContain('has the id "nope"');
  });
});

describe("a step that is turned off", () => {
  it("--extractor none learns nothing, and leaves it to a later run", async () => {
    const { json, texts } = await commandLine();
    await json(...said(NORRVIK, "m1"), "--extractor", "none");
    expect(await texts()).toEqual([]);
    await json("status", "--wait");
    expect(await texts()).toEqual([NORRVIK]);
  });

  it("--judge none retires nothing, and --summariser none writes no profile", async () => {
    const { json, texts } = await commandLine();
    const off = ["--judge", "none", "--summariser", "none"];
    await json(...said(NORRVIK, "m1"), ...off);
    await json(...said(FJORDLINE, "m2"), ...off);
    expect(await texts()).toHaveLength(2);
    expect((await json("profile")).lines).toEqual([]);
  });
});

describe("import", () => {
  it("counts what it learned, but not what an Annals export had learned before", async () => {
    const { annals, within, json } = await commandLine();
    const { stdout } = await annals("import", EXAMPLE_EXPORT);
    const { items } = await json("list", "--status", "all");
    const learned = items.filter(({ extractor }) => extractor).length;
    expect(stdout).toContain(`Learned ${learned} memor`);

    await json(...said(NORRVIK, "m1"));
    const piped = within({ stdin: (await annals("export")).stdout });
    expect((await piped("import", "-", "--scope", "user=copy")).stdout).toContain("Learned 0 ");
  });
});

describe("the profile, entities, summaries and screens", () => {
  it("are shown, and are the library's in JSON", async () => {
    const { annals, json, library } = await commandLine();
    await json("remember", "Ana is vegan", "--id", "diet", "--entity", "Ana", "--no-wait");
    expect((await annals("profile")).stderr).toContain("1 job yet to run");
    expect((await annals("profile", "--refresh")).stdout).toBe("diet  Ana is vegan\n");
    expect(await json("profile")).toEqual(await library((scope) => scope.profile()));
    expect((await annals("entities")).stdout).toBe("1  Ana\n");

    await json(...said(NORRVIK, "m1"));
    const summary = await json("summarise", "c1");
    expect(summary).toContain("Norrvik");
    expect((await annals("conversations")).stdout).toContain(summary);
    expect((await annals("conversations", "c1")).stdout).toContain(`Summary  ${summary}`);
  });

  it("a screen shows beside a memory until it is forgotten", async () => {
    const { annals, json } = await commandLine();
    const at = "2024-05-17T09:30:00Z";
    await json("screen", "Maps", "--title", "Bergen", "--url", "https://a.example/b?c", "--at", at);
    await json("remember", "Likes tea", "--id", "tea", "--said-at", at);
    expect((await annals("get", "tea")).stdout).toMatch(
      /On screen +Maps · Bergen · https:\/\/a\.example\/b\n/,
    );
    expect(await json("forget", "--screens")).toBeNull();
    expect(await json("get", "tea")).not.toHaveProperty("screens");
  });
});
