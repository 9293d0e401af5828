import { fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const MAIN = fileURLToPath(new URL("node-main.ts", import.meta.url));

/** An engine in a process of its own. Once it is killed, its calls reject with the code `killed`. */
export async function startNode(store) {
  const env = { ...process.env, ANNALS_STORE: store };
  const child = fork(MAIN, { execArgv: ["--import", "tsx"], env });
  const waiting = new Map();
  const replyTo = (id) => new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
  const killed = { code: "killed" };
  let lastId = 0;

  child.on("message", ({ id, result, error }) => {
    if (error) waiting.get(id).reject(error);
    else waiting.get(id).resolve(result);
    waiting.delete(id);
  });
  child.on("error", () => undefined);
  child.on("close", () => waiting.forEach(({ reject }) => reject(killed)));
  const kill = () => void child.kill("SIGKILL");
  onTestFinished(kill);

  await replyTo(0);
  return {
    kill,
    get isAlive() {
      return !child.killed;
    },
    /** With no `user`, the call is the engine's. */
    call(user, call, ...args) {
      if (child.killed) return Promise.reject(killed);
      child.send({ id: ++lastId, user, call, args });
      return replyTo(lastId);
    },
  };
}
