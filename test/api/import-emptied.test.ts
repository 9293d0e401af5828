import { expect, it } from "vitest";
import { exportOf, importText, open, user } from "./support.ts";

it("refuses a message whose body was removed from an export, and stays writable", async () => {
  const [source, { annals, ana }] = [await open(), await open()];
  await source.ana.observe({ conversation: "c", messages: [user("Hello")] });
  const emptied = (await exportOf(source.ana)).replace(
    /"body":\{[^\n]*"Hello"[^\n]*\}\}/,
    '"body":null}',
  );

  expect((await importText(ana, emptied)).problems).toMatchObject([{ code: "damaged" }]);
  expect((await annals.audit()).ok).toBe(true);
  expect((await ana.remember("Rows")).status).toBe("current");
});
