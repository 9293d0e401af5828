import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { inProject } from "../files.ts";

/** `annals ui` from source, in a process of its own. Resolves once it is listening. */
export async function startUi(store: string, ...argv: string[]) {
  const main = inProject("src/hosts/cli/main.ts");
  const child = spawn(process.execPath, ["--import", "tsx", main, "ui", "--json", ...argv], {
    cwd: inProject("."),
    env: { ...process.env, ANNALS_STORE: store, ANNALS_EMBEDDER: "none", NODE_NO_WARNINGS: "1" },
  });
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]).then(([[code], stderr]) => ({
    code,
    stderr,
  }));
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (line === undefined) throw new Error((await ended).stderr);

  const url = new URL(JSON.parse(line).url);
  const stop = (signal: NodeJS.Signals = "SIGTERM") => {
    child.kill(signal);
    return ended;
  };
  return { url, token: url.hash.replace("#token=", ""), stop };
}
