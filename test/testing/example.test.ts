import { expect, it, vi } from "vitest";

it("the example's adapter passes the contract and agrees with the model", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => undefined);
  await import("../../examples/custom-store.ts");
  expect(log).toHaveBeenCalledWith(expect.stringMatching(/^ok: grafts staged events/));
  expect(log).toHaveBeenLastCalledWith(expect.stringMatching(/^ok: agrees with the model/));
});
