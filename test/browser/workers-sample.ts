// The worker that workers.test.ts calls.
import { serveCalls } from "../../src/adapters/workers/serve.ts";
import { AnnalsError } from "../../src/domain/errors.ts";

serveCalls(({ setup, asset, notify }) => {
  if (setup === "unusable") throw new AnnalsError("store_damaged", "It would not open.");
  let count = 0;
  return {
    count: () => ++count,
    read: async (name) => new TextDecoder().decode(await asset(name)),
    refuse() {
      throw new AnnalsError("store_full", "No room.", { details: { bytes: 7 } });
    },
    slip: () => JSON.parse("{"),
    wait(_, signal) {
      notify("waiting");
      signal.addEventListener("abort", () => notify("aborted"));
      return new Promise(() => {});
    },
    crash() {
      setTimeout(() => {
        throw new Error("out of luck");
      });
      return new Promise(() => {});
    },
  };
});
