/** What the tests' child processes do. Each part prints one JSON value to a line. */
import { once } from "node:events";
import { writeSync } from "node:fs";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { openAnnals } from "../../src/index.ts";
import { withoutLearning } from "../without-learning.ts";
import { toyEmbedder } from "./embedder.ts";

const NOBODY = 65_534;
const [part, folder, argument] = process.argv.slice(2);

const say = (value) => writeSync(1, `${JSON.stringify(value)}\n`);
const sayRefusal = ({ name, code, message }) => say({ name, code, message });

async function open(options = {}) {
  const annals = await openAnnals({
    store: folder,
    embedder: toyEmbedder(),
    ...withoutLearning,
    ...options,
  });
  return { annals, ana: annals.scope({ user: "ana" }) };
}

const PARTS = {
  async race() {
    say("ready");
    await once(process.stdin.resume(), "end");
    const { annals, ana } = await open();
    for (let n = 0; n < 20; n++) say((await ana.remember(`Fact ${n} of ${argument}`)).text);
    const doomed = await ana.remember(`Whispered ${argument}secret`);
    await annals.idle();
    await ana.forget(doomed.id);
    await annals.close();
  },

  async writeForever() {
    const { annals, ana } = await open();
    for (let n = 0; ; n++) {
      const id = `${argument}-${n}`;
      const messages = ["one", "two", "three"].map((content) => ({ role: "user", content }));
      await Promise.all([
        ana.remember(`Fact ${id}`, { id }),
        ana.observe({ conversation: id, messages }),
      ]);
      say(id);
      if (n % 10 === 9) await annals.idle();
    }
  },

  /** Freezes after its second report, so that the import cannot end before it is killed. */
  async importFile() {
    const { ana } = await open();
    let reports = 0;
    const onProgress = ({ messages }) => {
      if (messages === 0) return;
      say(messages);
      if (++reports === 2) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    };
    await ana.import([argument], { onProgress });
  },

  /** Dies once the erasure is in the log, at the named call of the scrub. */
  async dieScrubbing() {
    const store = await openSqliteStore(folder);
    const port = argument === "purge" ? store.log : store.blobs;
    const { ana } = await open({ store });
    port[argument] = () => process.kill(process.pid, "SIGKILL");
    await ana.forget("secret");
  },

  async openWithoutRights() {
    // The driver is loaded first: another user may not be able to read this checkout.
    await (await open({ store: argument })).annals.close();
    if (process.getuid() === 0) {
      process.setgid(NOBODY);
      process.setuid(NOBODY);
    }
    await open().then(() => say("opened"), sayRefusal);
  },

  async fillTheFile() {
    const { annals, ana } = await open({ embedder: false });
    try {
      for (let n = 0; ; n++) say((await ana.remember(`Fact ${n} ${"pad ".repeat(2000)}`)).id);
    } catch (error) {
      sayRefusal(error);
    }
    await annals.close();
  },

  async closeWhileBusy() {
    const embedder = toyEmbedder();
    const { annals, ana } = await open({ embedder });
    annals.subscribe(() => {});
    const asked = new Promise((resolve) => {
      embedder.answer = () => new Promise(resolve);
    });
    await ana.remember("Drives a car");
    await asked;
    await annals.close();
    say("closed");
  },

  async neverClose() {
    await (await open()).ana.remember("Drives a car");
    const broken = toyEmbedder("broken");
    broken.answer = () => Promise.reject(new Error("down"));
    await (await open({ store: ":memory:", embedder: broken })).ana.remember("Is retried");
  },
};

await PARTS[part]();
