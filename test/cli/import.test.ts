import { expect, it } from "vitest";
import { row } from "../importers/other-products.ts";
import { commandLine } from "./support.ts";

it("asks for --source-user, and then takes that user's rows", async () => {
  const { within, json } = await commandLine();
  const stdin = JSON.stringify([row("1", "Rows"), row("2", "Sings", { user_id: "bo" })]);
  expect(await within({ stdin })("import", "-")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/"ana", "bo".*--source-user/s),
  });
  expect((await within({ stdin })("import", "-", "--source-user", "bo")).code).toBe(0);
  expect((await json("list")).items).toMatchObject([{ text: "Sings" }]);
});

it("reads a list of facts from standard input", async () => {
  const { within } = await commandLine();
  const { stdout } = await within({ stdin: "- Likes tea\n- Keeps bees\n" })("import", "-");
  expect(stdout).toContain("2 memories");
});
