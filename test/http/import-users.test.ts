import { expect, it } from "vitest";
import { row } from "../importers/other-products.ts";
import { file } from "../importers/support.ts";
import { ANA, served } from "./support.ts";

it("passes on the users of a refused import, and the choice of one", async () => {
  const scope = (await served()).client.scope(ANA);
  const files = [file("m.json", [row("1", "Rows"), row("2", "Sings", { user_id: "bo" })])];
  await expect(scope.import(files)).rejects.toMatchObject({ details: { users: ["ana", "bo"] } });
  await scope.import(files, { sourceUser: "bo" });
  expect((await scope.list()).items).toMatchObject([{ text: "Sings" }]);
});
