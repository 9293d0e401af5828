import { EventEmitter, once } from "node:events";
import { describe, expect, it, onTestFinished } from "vitest";
import { openAnnals } from "../../src/index.ts";
import { provision } from "../../src/servers.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { range } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { bundleNode, startNode } from "./support/node.ts";
import { sharedFolder } from "./support/pglite.ts";
import { startPostgres, startRedis } from "./support/processes.ts";

const USERS = ["ana", "ben", "cleo"];
const ROUNDS_PER_STAGE = 12;
const TIME_TO_REPORT_MS = 10_000;

const program = await bundleNode(sharedFolder());

/** Gives a way to await each step, so that one which fails or runs out the test's time is named. */
function stepsOf({ timeout }) {
  let timer;
  const deadline = new Promise((_, reject) => {
    timer = setTimeout(reject, timeout - TIME_TO_REPORT_MS, new Error("Time ran out."));
  });
  onTestFinished(() => clearTimeout(timer));
  return (name, work) =>
    Promise.race([work, deadline]).catch((error) => {
      // The same error, so that a failed assertion keeps its diff.
      throw Object.assign(error, { message: `The drill could not ${name}: ${error.message}` });
    });
}

/** One client for each node. All write to the same scopes, and each reads through the other nodes. */
function traffic(nodes) {
  const seen = { messages: [], corrections: [], staleReads: [], checks: 0, rounds: 0 };
  const progress = new EventEmitter();
  let [isRunning, started] = [true, 0];

  async function round(node, n) {
    const user = USERS[n % USERS.length];
    const message = { id: `m${n}`, role: "user", content: `My thing${n} is blue.` };
    await node.call(user, "observe", { conversation: "shared", messages: [message] });
    seen.messages.push({ user, ...message });

    const others = nodes.filter((other) => other !== node && other.isAlive);
    const wrong = await node.call(user, "remember", `Locker${n} opens with amber`);
    // So that each has the wrong memory in its indexes when the correction lands.
    await Promise.all(others.map((other) => other.call(user, "recall", `locker${n}`)));
    const right = await node.call(user, "correct", wrong.id, `Locker${n} opens with jade`);
    seen.corrections.push({ user, wrong, right });

    for (const other of others) {
      const { hits } = await other.call(user, "recall", `locker${n}`, { only: "memories" });
      const ids = hits.map(({ memory }) => memory.id);
      if (ids.includes(wrong.id) || !ids.includes(right.id)) seen.staleReads.push({ n, hits });
      seen.checks++;
    }
    seen.rounds++;
    progress.emit("round");
  }

  const clients = nodes.map(async (node) => {
    // oxlint-disable-next-line no-unmodified-loop-condition -- stop() changes it
    while (isRunning && node.isAlive) {
      await round(node, started++).catch((error) => {
        if (!["killed", "store_unavailable"].includes(error.code)) throw error;
      });
    }
  });
  const ended = Promise.all(clients);
  return {
    seen,
    stage: async () => {
      const target = seen.rounds + ROUNDS_PER_STAGE;
      while (seen.rounds < target) await Promise.race([once(progress, "round"), ended]);
    },
    stop: () => ((isRunning = false), ended),
  };
}

/** Leases are not shared out evenly, so the victim is whichever node is next to distil a message. */
async function killInJob(nodes) {
  const { victim, interrupted } = await Promise.race(
    nodes.map(async (node) => ({
      victim: node,
      interrupted: await node.call(undefined, "hangInJob"),
    })),
  );
  victim.kill();
  const survivors = nodes.filter((node) => node !== victim);
  await Promise.all(survivors.map((node) => node.call(undefined, "carryOn")));
  return { survivors, interrupted };
}

async function everything(read) {
  const items = [];
  let cursor;
  do {
    const page = await read({ cursor });
    items.push(...page.items);
    cursor = page.cursor;
  } while (cursor);
  return items;
}

async function expectEachOnce(store, seen, interrupted) {
  // It must find all the work done, and so do none.
  const steps = scriptedSteps();
  const annals = await openAnnals({ store, embedder: toyEmbedder(), ...steps });
  onTestFinished(() => annals.close());
  await annals.idle();
  expect([...steps.extractor.calls, ...steps.judge.calls]).toEqual([]);

  const distilled = [];
  for (const user of USERS) {
    const scope = annals.scope({ user });
    const ofUser = (writes) => writes.filter((write) => write.user === user);
    const kept = (await scope.conversation("shared")).messages.map(({ content }) => content);
    expect(kept).toEqual(expect.arrayContaining(ofUser(seen.messages).map((m) => m.content)));
    for (const { wrong, right } of ofUser(seen.corrections)) {
      expect(await scope.get(wrong.id)).toMatchObject({ supersededBy: right.id });
      expect(await scope.get(right.id)).toMatchObject({ status: "current" });
    }

    const memories = await everything((page) => scope.list({ ...page, status: "all" }));
    const facts = memories.filter(({ sources }) => sources.length > 0).map(({ text }) => text);
    expect(new Set(facts)).toEqual(new Set(kept));
    expect(facts).toHaveLength(kept.length);
    distilled.push(...facts);

    const events = await everything((page) => scope.events(page));
    const receipts = events.filter(({ type }) => type === "job.finished").map(({ key }) => key);
    expect(receipts.length).toBeGreaterThanOrEqual(kept.length + memories.length);
    expect(new Set(receipts).size).toBe(receipts.length);
  }
  expect(distilled).toContain(interrupted);
  expect(await annals.audit()).toMatchObject({ ok: true, problems: [] });
}

describe.each([
  ["Postgres", startPostgres],
  ["Redis", startRedis],
])("four engine processes on %s", (_, start) => {
  it("lose nothing and repeat nothing when one is killed in a job and the server crashes", async ({
    task,
  }) => {
    const step = stepsOf(task);
    const server = await step("start the server", start());
    onTestFinished(() => server.remove());
    await step("provision", provision(server.url));
    const starting = range(4).map(() => startNode(program, server.url));
    const nodes = await step("start the nodes", Promise.all(starting));
    const { seen, stage, stop } = traffic(nodes);

    await step("serve with every node", stage());
    const { survivors, interrupted } = await step("kill a node in a job", killInJob(nodes));
    await step("serve without that node", stage());
    await step("kill the server", server.kill());
    await step("restart the server", server.start());
    await step("serve after the restart", stage());
    await step("end the calls under way", stop());
    const idling = survivors.map((node) => node.call(undefined, "idle"));
    await step("finish the background work", Promise.all(idling));

    expect(seen.staleReads).toEqual([]);
    expect(seen.checks).toBeGreaterThanOrEqual(3 * ROUNDS_PER_STAGE * 2);

    await step("confirm what was stored", expectEachOnce(server.url, seen, interrupted));
  });
});
