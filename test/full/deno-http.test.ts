import { expect, it } from "vitest";
import { deno, runProgram } from "../embedders/helpers.ts";
import { scratchFolder } from "../files.ts";

const source = (path: string) => new URL(`../../src/${path}`, import.meta.url).href;

async function onDeno(body: string) {
  const script = `
    import { openAnnals } from "${source("index.ts")}";
    import { engineHandler, listen, statelessHandler } from "${source("hosts/http/index.ts")}";
    import { remoteEmbedder, remoteJudge, remoteSummariser } from "${source("remote.ts")}";
    const scope = { user: "ana" };
    const access = (token) => (token === "ana" ? [scope] : undefined);
    function denoServe(handler) {
      const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, handler);
      return { port: server.addr.port, close: () => server.shutdown() };
    }
    ${body}`;
  return JSON.parse((await runProgram(process.execPath, [deno, "eval", script])).stdout);
}

it("serves the engine on Deno, under Deno.serve and under listen", async () => {
  const answers = await onDeno(`
    const answers = [];
    for (const serve of [denoServe, listen]) {
      const annals = await openAnnals({ store: ":memory:", embedder: false });
      const { port, close } = await serve(engineHandler({ annals, access }));
      const url = "http://127.0.0.1:" + port;
      const post = (call, body, token = "ana") => fetch(url + "/v1/" + call, {
        method: "POST",
        body: body instanceof FormData ? body : JSON.stringify(body),
        headers: {
          authorization: "Bearer " + token,
          ...(body instanceof FormData ? {} : { "content-type": "application/json" }),
        },
      });
      const codeOf = async (answer) => (await (await answer).json()).error.code;

      const feed = (await post("subscribe", {})).body.getReader();
      await feed.read();
      await (await post("scope/remember", { scope, text: "Lives in Bergen" })).json();
      const change = new TextDecoder().decode((await feed.read()).value).split("\\n")[0];
      await feed.cancel();

      const form = new FormData();
      form.append("request", JSON.stringify({ scope: { ...scope, copy: "yes" } }));
      form.append("file", await (await post("scope/export", { scope })).blob());
      const steps = (await (await post("scope/import", form)).text()).trim().split("\\n");
      answers.push({
        change: JSON.parse(change).scope,
        imported: JSON.parse(steps.at(-1)).result.memories,
        hit: (await (await post("scope/recall", { scope, query: "Bergen" })).json()).result.hits[0].text,
        refusals: [
          await codeOf(post("scope/list", { scope }, "guess")),
          await codeOf(post("scope/list", { scope: { user: "ben" } })),
          await codeOf(post("scope/list", { scope, oops: 1 })),
        ],
        openapi: (await (await fetch(url + "/openapi.json")).json()).openapi,
      });
      await close();
      await annals.close();
    }
    console.log(JSON.stringify(answers));`);

  const expected = {
    change: { user: "ana" },
    imported: 1,
    hit: "Lives in Bergen",
    refusals: ["unauthorized", "forbidden", "invalid_input"],
    openapi: "3.1.0",
  };
  expect(answers).toEqual([expected, expected]);
});

it("helps a device on Deno, whose vectors from the default model stay in use", async () => {
  const answer = await onDeno(`
    const handler = statelessHandler({ access });
    const { port, close } = denoServe(handler);
    const remote = { url: "http://127.0.0.1:" + port, token: "ana" };
    const store = ${JSON.stringify(await scratchFolder())};
    const scoresIn = async (annals) =>
      (await annals.scope(scope).recall("which city is home?")).hits.map(({ score }) => score);

    const alone = await openAnnals({ store });
    await alone.scope(scope).remember("I live in Oslo", { saidAt: "2020" });
    await alone.scope(scope).remember("My home town is by the sea", { saidAt: "2020" });
    await alone.idle();
    const own = await scoresIn(alone);
    await alone.close();

    const helped = await openAnnals({
      store,
      embedder: remoteEmbedder(remote),
      judge: remoteJudge(remote),
      summariser: remoteSummariser(remote),
    });
    const ana = helped.scope(scope);
    const purposes = async () => [...new Set((await ana.egress()).items.map((each) => each.purpose))].sort();
    await helped.idle();
    const answer = { own, remote: await scoresIn(helped), before: await purposes() };
    await ana.remember("I now live in Bergen", { saidAt: "2024" });
    await helped.idle();
    const retired = (await ana.list({ status: "retired" })).items.map(({ text }) => text);
    console.log(JSON.stringify({ ...answer, after: await purposes(), retired }));
    await helped.close();
    await close();
    await handler.close();`);

  expect(answer.own).not.toEqual([]);
  expect(answer).toEqual({
    own: answer.remote,
    remote: answer.own,
    before: ["query"],
    after: expect.arrayContaining(["embed", "judge", "profile"]),
    retired: ["I live in Oslo"],
  });
});
