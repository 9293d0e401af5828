/** A fresh PGlite takes many seconds, so these tests share one profile, and each starts from the last. */
import { afterAll, beforeAll, expect, it } from "vitest";
import { launch, openTab, servePage } from "./harness.ts";

const SCRIPT = `
  import { openAnnals } from "./src/index.ts";
  import { toyEmbedder } from "./test/engine/embedder.ts";
  import { scriptedSteps } from "./test/learning/steps.ts";

  /** The methods that were asked of the database's worker. */
  export const asked = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, transfer) {
    asked.push(message.input?.method);
    postMessage.call(this, message, transfer);
  };

  export async function start() {
    window.annals = await openAnnals({ embedder: toyEmbedder(), recentEvents: 60, ...scriptedSteps() });
    window.ana = annals.scope({ user: "ana" });
  }
  export const column = async (query) => (await annals.sql(query)).map((row) => Object.values(row)[0]);

  export const settled = (request) =>
    new Promise((resolve, reject) => {
      request.onsuccess = request.oncomplete = () => resolve(request.result);
      request.onerror = () => reject(request.error);
    });
  export const directories = async () =>
    (await indexedDB.databases()).map(({ name }) => name).filter((name) => name.startsWith("/pglite/"));

  /** Calls back with each saved file, and stores what that returns. */
  export async function eachFile(visit) {
    for (const name of await directories()) {
      const database = await settled(indexedDB.open(name));
      if (database.objectStoreNames.length > 0) {
        const transaction = database.transaction("FILE_DATA", "readwrite");
        transaction.objectStore("FILE_DATA").openCursor().onsuccess = ({ target: { result } }) => {
          const changed = result?.value.contents && visit(result.key, result.value);
          if (changed) result.update(changed);
          result?.continue();
        };
        await settled(transaction);
      }
      database.close();
    }
  }
  export async function filesHolding(text) {
    const paths = [];
    const latin1 = new TextDecoder("latin1");
    await eachFile((path, { contents }) => void (latin1.decode(contents).includes(text) && paths.push(path)));
    return paths;
  }
`;

/** All that the docs ask a page to allow, and no `eval` or fetch. */
const POLICY = `<script>document.head.append(Object.assign(document.createElement("meta"), {
  httpEquiv: "Content-Security-Policy",
  content: "default-src 'self' data:; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:",
}))</script>`;

const PROFILE = ["My home is Bergen.", "My car is red."];

let browser, page, context, tab;
beforeAll(async () => {
  [page, browser] = await Promise.all([servePage(SCRIPT, { body: POLICY }), launch()]);
  context = await browser.newContext();
});
afterAll(() => Promise.all([browser.close(), page.close()]));

const eventually = (read) => expect.poll(read, { timeout: 90_000, interval: 300 });
const columnIn = (where, query) => where.evaluate((text) => column(text), query);
const profileIn = (where) => columnIn(where, "SELECT text FROM profile_lines ORDER BY line");
const directoriesIn = (where) => where.evaluate(() => directories());
const stateOf = (where) => where.evaluate(async () => (await annals.status()).recent.state);

async function started() {
  const fresh = await openTab(context, page.url);
  await fresh.evaluate(() => start());
  return fresh;
}

/** Ends the engine with no warning, changes what it left, and starts another. */
async function restart(meanwhile = () => {}) {
  expect(tab.errors).toEqual([]);
  await tab.reload();
  await tab.evaluate(meanwhile);
  await tab.evaluate(() => start());
}

async function expectWhole(where) {
  const newest = await where.evaluate(async () => {
    await annals.idle();
    return (await ana.activity({ limit: 60 })).items.map(({ seq }) => seq);
  });
  expect(await columnIn(where, "SELECT seq FROM receipts ORDER BY seq DESC")).toEqual(newest);
  expect(await profileIn(where)).toEqual(PROFILE);
}

it("comes up unasked, and serves SQL, similarity and activity over the newest events", async () => {
  tab = await started();
  await tab.evaluate(async () => {
    await ana.remember("My car is red.");
    await ana.correct((await ana.remember("My home is Oslo.")).id, "My home is Bergen.");
    const said = [...Array(40).keys()].map((n) => `Filler ${n}`).concat("I walk the dog");
    await ana.observe({
      conversation: "c",
      messages: said.map((content) => ({ role: "user", content })),
    });
    await annals.idle();
  });
  await eventually(() => stateOf(tab)).toBe("ready");
  await expectWhole(tab);
  expect(await columnIn(tab, "SELECT conversation FROM summaries")).toEqual(["c"]);
  expect(await columnIn(tab, "SELECT min(seq) > 4 FROM vectors")).toEqual([true]);

  await eventually(() =>
    tab.evaluate(async () => {
      asked.length = 0;
      const best = async (query) => (await ana.recall(query)).hits[0]?.text;
      const found = [await best("canine"), await best("automobile")];
      await ana.activity();
      return [found, asked.filter((method) => ["nearest", "receipts"].includes(method))];
    }),
  ).toEqual([
    ["I walk the dog", "My car is red."],
    ["nearest", "nearest", "receipts"],
  ]);
});

it("leaves erased text in none of its files", async () => {
  const id = await tab.evaluate(async () => {
    const memory = await ana.remember("My boat is Zanzibar.");
    await annals.idle();
    return memory.id;
  });
  expect(await profileIn(tab)).toContain("My boat is Zanzibar.");
  // The receipt shows that files were written while the text was held, and that the scan sees them.
  await eventually(() => tab.evaluate((text) => filesHolding(text), id)).not.toEqual([]);
  await tab.evaluate((memory) => ana.forget(memory), id);
  expect(await tab.evaluate(() => filesHolding("Zanzibar"))).toEqual([]);
  await expectWhole(tab);
});

it("stops a runaway query, and answers the next", async () => {
  const [stopped, next] = await tab.evaluate(() =>
    Promise.all([
      annals
        .sql("WITH RECURSIVE n AS (SELECT 1 UNION ALL SELECT 1 FROM n) SELECT count(*) FROM n")
        .catch(({ code, message }) => `${code}: ${message}`),
      column("SELECT count(*) FROM receipts"),
    ]),
  );
  expect([stopped, next]).toEqual([expect.stringMatching(/^invalid_input: .*stopped after/), [60]]);
});

it("takes up its files again after the tab is killed as it saves them", async () => {
  const before = await directoriesIn(tab);
  await tab.evaluate(async () => {
    asked.length = 0;
    await ana.observe({ conversation: "c", messages: [{ role: "user", content: "Last words" }] });
    await annals.sql("SELECT 1");
    while (!asked.includes("save")) await new Promise((resolve) => setTimeout(resolve, 5));
  });
  await tab.close();
  tab = await started();
  await expectWhole(tab);
  expect(await directoriesIn(tab)).toEqual(before);
});

it("answers a second tab, which takes it over when the leader closes", async () => {
  const [before, second] = [await directoriesIn(tab), await started()];
  await expectWhole(second);
  expect(await stateOf(second)).toBe("elsewhere");
  const answer = profileIn(second);
  await tab.close();
  tab = second;
  expect(await answer).toEqual(PROFILE);
  await eventually(() => stateOf(tab)).toBe("ready");
  expect(await directoriesIn(tab)).toEqual(before);
});

it("does not share files with a leader that hangs, and removes them once that wakes", async () => {
  const [[held], second] = [await directoriesIn(tab), await started()];
  const session = await context.newCDPSession(tab);
  await session.send("Debugger.enable");
  const paused = new Promise((resolve) => session.once("Debugger.paused", resolve));
  await session.send("Debugger.pause");
  void tab.evaluate(() => 0);
  await paused;

  await expectWhole(second);
  expect(await directoriesIn(second)).toHaveLength(2);
  await session.send("Debugger.resume");
  await eventually(() => directoriesIn(second)).not.toContain(held);
  await expectWhole(tab);
  await tab.close();
  tab = second;
});

it("is rebuilt from the log when its files are damaged", async () => {
  const [damaged] = await directoriesIn(tab);
  await restart(() =>
    eachFile(
      (path, file) =>
        /pg_wal|pg_control/.test(path) && { ...file, contents: file.contents.fill(7) },
    ),
  );
  await expectWhole(tab);
  await eventually(() => directoriesIn(tab)).not.toContain(damaged);
});

it("is rebuilt from the log when it is deleted", async () => {
  await restart(async () => {
    for (const name of await directories()) await settled(indexedDB.deleteDatabase(name));
  });
  await expectWhole(tab);
  expect(tab.errors).toEqual([]);
});

it("says why it cannot start, keeps its files, and leaves the engine working", async () => {
  const before = await directoriesIn(tab);
  await restart(() => {
    const policy = { httpEquiv: "Content-Security-Policy", content: "worker-src 'none'" };
    document.head.append(Object.assign(document.createElement("meta"), policy));
  });
  const [refusal, { recent }, { hits }] = await tab.evaluate(async () => [
    await annals.sql("SELECT 1").catch(({ code }) => code),
    await annals.status(),
    await ana.recall("Bergen"),
  ]);
  expect([refusal, recent.state, hits[0].text]).toEqual([
    "store_unavailable",
    "failed",
    PROFILE[0],
  ]);
  expect(recent.reason).toContain("worker-src blob:");
  expect(await directoriesIn(tab)).toEqual(before);
});
