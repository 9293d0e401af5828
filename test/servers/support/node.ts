import { fork } from "node:child_process";
import { onTestFinished } from "vitest";
import { bundleProgram } from "../../providers/bundled-cli.ts";

const failure = ({ code, message }) => Object.assign(new Error(message), { code });

export const bundleNode = (folder) => bundleProgram("test/servers/support/node-main.ts", folder);

/** An engine in a process of its own. Once it is killed, its calls reject with the code `killed`. */
export async function startNode(program, store) {
  const child = fork(program, { execArgv: [], env: { ...process.env, ANNALS_STORE: store } });
  const waiting = new Map();
  const replyTo = (id) => new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
  let lastId = 0;
  let ending;

  child.on("message", ({ id, result, error }) => {
    if (error) waiting.get(id).reject(failure(error));
    else waiting.get(id).resolve(result);
    waiting.delete(id);
  });
  child.on("error", () => undefined);
  child.on("close", (status, signal) => {
    ending = child.killed
      ? failure({ code: "killed", message: "The node was killed." })
      : failure({ code: "crashed", message: `A node ended by itself, with ${signal ?? status}.` });
    for (const { reject } of waiting.values()) reject(ending);
  });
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
      if (ending) return Promise.reject(ending);
      child.send({ id: ++lastId, user, call, args });
      return replyTo(lastId);
    },
  };
}
