import { expect, it } from "vitest";
import { open } from "../api/support.ts";
import { backupOf, KEY } from "./support.ts";

it("stays named when a merge erases only one of a scope's two names", async () => {
  const [phone, laptop] = [await open(), await open()];
  const { id } = await laptop.ana.remember("Sails");
  await phone.ana.remember("Rows");
  await laptop.annals.restore(await backupOf(phone.annals), KEY);
  await phone.ana.forgetAll();
  await laptop.ana.forget(id);

  const { problems } = await laptop.annals.restore(await backupOf(phone.annals), KEY);
  expect(problems).toEqual([]);
  expect((await laptop.annals.scopes()).items).toEqual([{ user: "ana" }]);
});
