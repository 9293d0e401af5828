import { expect, it } from "vitest";
import { commandLine } from "./support.ts";

it("prints rows for people and for programs, and writes nothing", async () => {
  const { annals, json, texts } = await commandLine();
  expect((await annals("sql", "SELECT 1")).stderr).toContain("There is no store");
  await json("remember", "Likes tea");

  const counting = "SELECT count(*) AS n FROM receipts WHERE type = $1";
  expect(await json("sql", counting, "memory.saved")).toEqual([{ n: 1 }]);
  const echo = ["sql", "SELECT $1 AS number, $2 AS text, $3 AS missing", "7", "007", "null"];
  expect(await json(...echo)).toEqual([{ number: 7, text: "007", missing: null }]);
  expect((await annals(...echo)).stdout).toBe("number  text  missing\n7       007   null\n");

  expect((await annals("sql", "DELETE FROM annals_events")).code).not.toBe(0);
  expect(await texts()).toEqual(["Likes tea"]);
});
