/** A Vite app with no configuration, which has the built package in its node_modules. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cp, mkdir, readFile, symlink, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { inProject } from "./harness.ts";
import { modelFolder } from "./model.ts";

const HTML = `<!doctype html><html lang="en"><meta charset="utf-8"><title>App</title>
<link rel="icon" href="data:,"><script type="module" src="/main.js"></script></html>`;

/** Without the NODE_ENV that the test runner sets. */
const env = { ...process.env, NODE_ENV: undefined, NO_COLOR: "1" };

export async function createApp(app, script) {
  const installed = join(app, "node_modules/annals");
  await cp(inProject("package.json"), join(installed, "package.json"));
  const build = `import { writeDist } from "./scripts/write-dist.js";
    await writeDist(process.argv[1], { checkTypes: false });`;
  await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", build, installed], {
    cwd: inProject(""),
    env: { ...env, PATH: `${inProject("node_modules/.bin")}${delimiter}${env.PATH}` },
  });

  // Only what the package declares, so that an import of a devDependency fails here too.
  const { dependencies } = JSON.parse(await readFile(inProject("package.json"), "utf8"));
  for (const name of Object.keys(dependencies)) {
    const link = join(app, "node_modules", name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(inProject(`node_modules/${name}`), link);
  }
  await cp(await modelFolder(), join(app, "public/model"), { recursive: true });
  await writeFile(join(app, "package.json"), JSON.stringify({ private: true, type: "module" }));
  await writeFile(join(app, "index.html"), HTML);
  await writeFile(join(app, "main.js"), script);
}

/** Runs the project's Vite, or the one whose folder is in ANNALS_VITE. */
function vite(app, args) {
  const bin = join(process.env.ANNALS_VITE ?? inProject("node_modules/vite"), "bin/vite.js");
  const child = spawn(process.execPath, [bin, ...args], { cwd: app, env });
  const run = { child, printed: "", ended: once(child, "close") };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => (run.printed += chunk));
  }
  return run;
}

/** Resolves to what the build printed. */
export async function buildApp(app) {
  const run = vite(app, ["build"]);
  const [code] = await run.ended;
  if (code !== 0) throw new Error(run.printed);
  return run.printed;
}

export async function serveApp(app, command: "dev" | "preview") {
  const run = vite(app, [command, "--host", "127.0.0.1", "--port", "0"]);
  const url = await new Promise<string>((resolve, reject) => {
    run.child.stdout.on("data", () => {
      const address = /http:\/\/127\.0\.0\.1:\d+\//.exec(run.printed);
      if (address) resolve(address[0]);
    });
    void run.ended.then(() => reject(new Error(run.printed)));
  });
  return {
    url,
    printed: () => run.printed,
    async close() {
      run.child.kill();
      await run.ended;
    },
  };
}
