import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { packedWorker } from "../../scripts/generating/packed-worker.js";
import { onDeviceExtractor } from "../../src/adapters/extractors/on-device/index.ts";
import { onDeviceJudge } from "../../src/adapters/judges/on-device/index.ts";
import { onDeviceSummariser } from "../../src/adapters/summarisers/on-device.ts";
import { inProject, launch, openTab, servePage } from "./harness.ts";

let browser, scratch, script;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), "annals-workers-"));
  const sample = { entry: "test/browser/workers-sample.ts", assets: { licence: "LICENSE" } };
  const { files } = await packedWorker(sample)();
  await writeFile(join(scratch, "sample.js"), files[0].text);
  script = `
    import { WorkerLink } from "./src/adapters/workers/link.ts";
    export { workerSteps } from "./src/adapters/steps/in-worker.ts";
    export const notices = [];
    export const newLink = (options) => new WorkerLink({
      purpose: "testing",
      errorCode: "store_unavailable",
      load: () => import(${JSON.stringify(join(scratch, "sample.js"))}),
      onNotice: (notice) => notices.push(notice),
      ...options,
    });
    export const link = newLink();
    export const failure = (call) =>
      call.catch(({ name, code, message, details }) => ({ name, code, message, details }));`;
  browser = await launch();
});
afterAll(async () => {
  await browser.close();
  await rm(scratch, { recursive: true });
});

async function open(policy = "default-src 'self' 'unsafe-inline' data:; worker-src blob:") {
  const body = `<meta http-equiv="Content-Security-Policy" content="${policy}">`;
  const server = await servePage(script, { body });
  const context = await browser.newContext();
  onTestFinished(() => context.close().then(() => server.close()));
  return openTab(context, server.url);
}

describe("a link to a worker", () => {
  it("starts one worker for all calls, which can read its assets", async () => {
    const tab = await open();
    const answers = await tab.evaluate(() =>
      Promise.all([link.call("count"), link.call("count"), link.call("read", "licence")]),
    );
    expect(answers).toEqual([1, 2, await readFile(inProject("LICENSE"), "utf8")]);
  });

  it("keeps an error's code, and gives its own to any other failure", async () => {
    const tab = await open();
    const [refused, slipped, uncloneable, unusable, unloaded] = await tab.evaluate(() =>
      Promise.all(
        [
          link.call("refuse"),
          link.call("slip"),
          link.call("count", () => {}),
          newLink({ setup: "unusable" }).call("count"),
          newLink({ load: () => Promise.reject(new Error("offline")) }).call("count"),
        ].map(failure),
      ),
    );
    expect(refused).toEqual({
      name: "AnnalsError",
      code: "store_full",
      message: "No room.",
      details: { bytes: 7 },
    });
    expect(slipped).toMatchObject({
      code: "store_unavailable",
      message: expect.stringMatching(/testing failed.*JSON/),
    });
    expect(uncloneable.code).toBe("store_unavailable");
    expect(unusable.code).toBe("store_damaged");
    expect(unloaded.message).toMatch(/could not be loaded.*reload the page/);
  });

  it("cancels a call on both sides", async () => {
    const tab = await open();
    await tab.evaluate(() => {
      window.controller = new AbortController();
      window.waiting = failure(link.call("wait", undefined, controller.signal));
    });
    await tab.waitForFunction(() => notices.includes("waiting"));
    expect(await tab.evaluate(() => (controller.abort(), waiting))).toMatchObject({
      code: "cancelled",
    });
    expect(await tab.evaluate(async () => [await link.call("count"), notices])).toEqual([
      1,
      ["waiting", "aborted"],
    ]);
  });

  it("rejects what is pending when the worker dies, and then starts afresh", async () => {
    const tab = await open();
    const { deaths, count } = await tab.evaluate(async () => {
      await link.call("count");
      const calls = [link.call("wait"), link.call("crash")];
      return { deaths: await Promise.all(calls.map(failure)), count: await link.call("count") };
    });
    for (const { message } of deaths) expect(message).toMatch(/stopped.*out of luck/);
    expect(count).toBe(1);
    expect(tab.errors).toEqual([]);
  });

  it("refuses calls once closed, even while it was starting", async () => {
    const tab = await open();
    const failures = await tab.evaluate(() => {
      const early = link.call("count");
      link.close();
      return Promise.all([early, link.call("count")].map(failure));
    });
    expect(failures.map(({ code }) => code)).toEqual(["closed", "closed"]);
  });

  it("names the policy that a page must allow", async () => {
    const tab = await open("worker-src 'self'");
    const { message } = await tab.evaluate(() => failure(link.call("count")));
    expect(message).toContain("worker-src blob:");
  });
});

describe("the steps in a worker", () => {
  const claim = (text) => ({ text, kind: "fact", isImported: false });
  const said = "I moved to Bergen in May. My sister Ida is allergic to peanuts.";
  const inputs = {
    utterance: { text: said, saidAt: "2026-06-01T10:00:00Z", before: [] },
    hearing: {
      memory: claim("I live in Bergen."),
      candidates: [{ ...claim("I live in Oslo."), isOlder: true }],
    },
    transcript: { turns: [{ role: "user", text: said }] },
  };

  async function runAll(given) {
    const { utterance, hearing, transcript, steps = workerSteps() } = given;
    const { extractor, judge, summariser } = steps;
    const options = { signal: new AbortController().signal };
    return {
      ids: [extractor.id, judge.id, summariser.id],
      findings: await extractor.extract(utterance, options),
      verdicts: await judge.judge(hearing, options),
      summary: await summariser.conversation(transcript, options),
      lines: await summariser.profile([hearing.memory], options),
    };
  }

  it("have the ids and answers that they have on Node", async () => {
    const steps = {
      extractor: onDeviceExtractor(),
      judge: onDeviceJudge(),
      summariser: onDeviceSummariser(),
    };
    const onNode = await runAll({ ...inputs, steps });
    expect(onNode).toMatchObject({ findings: [{}, {}], verdicts: [{ kind: "update" }] });
    expect(await (await open()).evaluate(runAll, inputs)).toEqual(onNode);
  });

  it("answer without a worker when there is nothing to read", async () => {
    const tab = await open("worker-src 'none'");
    const answers = await tab.evaluate(({ memory }) => {
      const { judge, summariser } = workerSteps();
      return Promise.all([
        judge.judge({ memory, candidates: [] }, {}),
        summariser.profile([memory], {}),
      ]);
    }, inputs.hearing);
    expect(answers).toEqual([[], []]);
  });
});
