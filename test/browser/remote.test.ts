import { expect, it, onTestFinished } from "vitest";
import { listen } from "../../src/hosts/http/index.ts";
import { helping, wordy } from "../http/stateless-support.ts";
import { launch, openTab, servePage } from "./harness.ts";

it("lets a page use a server that lists its origin, and no other", async () => {
  const page = await servePage(`
    export { openAnnals } from "./src/index.ts";
    export * from "./src/remote.ts";`);
  onTestFinished(() => page.close());
  const browser = await launch();
  onTestFinished(() => browser.close());
  const { origin } = new URL(page.url);
  const [open, shut] = [await helping({ embedder: wordy, origins: [origin] }), await helping()];
  const headers = {
    "access-control-allow-origin": origin,
    "access-control-allow-headers": "authorization, content-type",
    location: `${open.url}/v1/embed`,
  };
  const moved = await listen(
    async ({ method }) => new Response(null, { status: method === "POST" ? 307 : 204, headers }),
  );
  onTestFinished(() => moved.close({ graceMs: 0 }));
  const others = [shut.url, `http://127.0.0.1:${moved.port}`];

  const tab = await openTab(await browser.newContext(), page.url);
  const seen = await tab.evaluate(
    async ([remote, urls]) => {
      const annals = await openAnnals({
        store: ":memory:",
        embedder: remoteEmbedder({ ...remote, id: "wordy" }),
        judge: remoteJudge(remote),
        summariser: remoteSummariser(remote),
      });
      const ana = annals.scope({ user: "ana" });
      await ana.remember("I live in Oslo", { saidAt: "2020" });
      await ana.remember("I now live in Bergen", { saidAt: "2024" });
      await annals.idle();
      const options = { purpose: "query", signal: new AbortController().signal };
      const failureAt = (url) =>
        remoteEmbedder({ ...remote, url, id: "wordy" })
          .embed(["tea"], options)
          .catch(({ message }) => message);
      return {
        profile: (await ana.profile()).text,
        purposes: [...new Set((await ana.egress()).items.map(({ purpose }) => purpose))],
        failures: await Promise.all(urls.map(failureAt)),
      };
    },
    [open.remote, others],
  );
  expect(seen).toEqual({
    profile: "- I now live in Bergen",
    purposes: expect.arrayContaining(["embed", "judge", "profile"]),
    failures: [expect.stringContaining("allows this origin"), expect.stringContaining("redirects")],
  });
});
