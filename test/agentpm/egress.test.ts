import { expect, it } from "vitest";
import { ALLOTMENT } from "./packages.ts";
import { opened, SCOPES, workspaceWith } from "./workspaces.ts";

it("records which records an operation sent to a remote model", async () => {
  const destination = "https://models.example";
  let calls = 0;
  const model = { destination, generate: async () => (calls++, { text: "A summary" }) };
  const workspace = await opened(await workspaceWith([ALLOTMENT]), { model });
  const memory = (await workspace.phase()).memory(ALLOTMENT.name);
  const written = [];
  while (!written.at(-1)?.operations.length && written.length < 10)
    written.push(await memory.write("visits", { content: { text: "Dug" } }));

  const annals = await workspace.annals();
  const { items } = await annals.scope(SCOPES).egress();
  const records = written.map(({ id }) => ({ package: ALLOTMENT.name, space: "visits", id }));
  expect(items).toHaveLength(calls);
  expect(items[0]).toMatchObject({ purpose: "operation", destination, records });
  expect((await annals.audit()).ok).toBe(true);

  await annals.forgetScopes({ user: SCOPES.user });
  expect((await annals.scope(SCOPES).egress()).items).toEqual([]);
});
