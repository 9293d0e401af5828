import { expect, it, vi } from "vitest";
import { row } from "../importers/other-products.ts";
import { ANA, formOf, outcomeOf, served } from "./support.ts";

const json = (content: unknown) => new File([JSON.stringify(content)], "m.json");
const padding = "x".repeat(3 * 2 ** 20);

it.each([
  ["an unknown file", { a: 1 }, 422, "import_unrecognised"],
  ["a large unknown file", { padding }, 422, "import_unrecognised"],
  ["two users", [row("1", "Rows"), row("2", "Sings", { user_id: "bo" })], 400, "invalid_input"],
])("refuses an import of %s by its status", async (_, content, status, code) => {
  const { post } = await served();
  const answer = post("/v1/scope/import", formOf({ scope: ANA }, json(content)));
  expect(await outcomeOf(answer)).toEqual([status, code]);
});

it("tells the progress of an import that adds nothing new", async () => {
  const scope = (await served()).client.scope(ANA);
  const files = [json([row("1", "Rows")])];
  await scope.import(files);
  const onProgress = vi.fn();
  await scope.import(files, { onProgress });
  expect(onProgress.mock.lastCall).toMatchObject([{ stage: "writing", memories: 0 }]);
});

it("refuses a restore with another passphrase by its status", async () => {
  const { annals, post } = await served();
  await annals.scope(ANA).remember("Likes tea");
  const backup = await new Response(annals.backup({ passphrase: "p", workFactor: 10 })).blob();
  const form = formOf({ options: { passphrase: "q" } }, new File([backup], "backup"));
  expect(await outcomeOf(post("/v1/restore", form))).toEqual([422, "wrong_passphrase"]);
});
