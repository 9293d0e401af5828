import { expect, it } from "vitest";
import { commandLine } from "./support.ts";

it("lists a timeline, as of a time or back from one", async () => {
  const { annals, json } = await commandLine();
  await json("remember", "Works at Fjordline", "--valid-from", "2024");
  await json("remember", "Works at Norrvik", "--valid-from", "2019", "--valid-to", "2023");
  const texts = async (...argv: string[]) =>
    (await json("timeline", ...argv)).items.map(({ text }: { text: string }) => text);

  expect(await texts()).toEqual(["Works at Fjordline", "Works at Norrvik"]);
  expect(await texts("--as-of", "2025")).toEqual(["Works at Fjordline"]);
  expect(await texts("--until", "2020")).toEqual(["Works at Norrvik"]);
  expect((await annals("timeline")).stdout).toMatch(/Works at Norrvik\n.*from 2019 · until 2023/);
  expect(await annals("timeline", "--as-of", "soon")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Invalid --as-of"),
  });
});
