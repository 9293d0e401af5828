import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join, posix } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { transform } from "esbuild";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { projectRoot, runProgram } from "../embedders/helpers.ts";
import { EXPECTED_RECALL, recallByMeaning } from "../embedders/recall-by-meaning.ts";
import { COMMANDS, PROGRAMS } from "./readme-blocks.ts";

/** A user's shell has none of what `npm run` adds, such as this project's tools on its PATH. */
const env = {
  ...process.env,
  PATH: process.env.PATH?.replaceAll(/[^:]*node_modules\/\.bin:/g, ""),
  npm_config_local_prefix: undefined,
};

const run = async (cwd: string, program: string, ...args: string[]) =>
  (await runProgram(program, args, { cwd, env, timeout: 6 * 60_000 })).stdout;

let scratch: string;
let repository: string;

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), "annals-package-"));
  repository = await commitWorkingTree(join(scratch, "repository"));
});
afterAll(() => rm(scratch, { recursive: true, force: true }));

/** Copies the project into a new repository, so that uncommitted changes are tested too. */
async function commitWorkingTree(target: string): Promise<string> {
  const listing = await run(projectRoot, "git", "ls-files", "-zco", "--exclude-standard");
  for (const file of listing.split("\0").filter(Boolean)) {
    if (existsSync(join(projectRoot, file))) await cp(join(projectRoot, file), join(target, file));
  }
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await run(target, "git", "init");
  await run(target, "git", "add", ".");
  await run(target, "git", ...identity, "commit", "--no-gpg-sign", "--quiet", "-m", "Snapshot");
  return target;
}

const origins = {
  "npm pack": async () => {
    await symlink(join(projectRoot, "node_modules"), join(repository, "node_modules"));
    const printed = await run(repository, "npm", "pack", "--pack-destination", scratch);
    return join(scratch, printed.trim().split("\n").at(-1)!);
  },
  "a git URL": async () => `git+${pathToFileURL(repository).href}`,
};

describe.each(Object.entries(origins))("installed from %s, the package", (name, specifier) => {
  let project: string;
  let origin: string;
  const inProject = (path: string) => join(project, path);
  const runScript = (script: string) =>
    run(project, process.execPath, "--input-type=module", "--eval", script);

  beforeAll(async () => {
    project = join(scratch, name);
    await mkdir(project);
    await writeFile(inProject("package.json"), JSON.stringify({ private: true, type: "module" }));
    origin = await specifier();
    await run(project, "npm", "install", "--prefer-offline", origin);
  });

  it.runIf(name === "npm pack")("runs the README's programs, installed as it says", async () => {
    expect(COMMANDS).toContain(`npm install ./${basename(origin)}`);
    const printed: string[] = [];
    for (const [index, program] of PROGRAMS.entries()) {
      const folder = inProject(`readme-${index}`);
      await mkdir(folder);
      await writeFile(join(folder, "main.js"), (await transform(program, { loader: "ts" })).code);
      printed.push(await run(folder, process.execPath, "main.js"));
    }
    expect(printed[0]).toContain("Bergen");
    expect(printed[0]).not.toContain("Oslo");
  });

  it("exports annals/ai-sdk, which needs no ai", async () => {
    const script = `console.log(Object.keys(await import("annals/ai-sdk")).join())`;
    expect(await runScript(script)).toBe("memoryMiddleware\n");
    expect(existsSync(inProject("node_modules/ai"))).toBe(false);
  });

  it("serves MCP", async () => {
    const client = new Client({ name: "test", version: "1" });
    const command = inProject("node_modules/.bin/annals");
    await client.connect(
      new StdioClientTransport({ command, args: ["mcp", "--store", ":memory:"] }),
    );
    const { content } = await client.callTool({ name: "recall" }).finally(() => client.close());
    expect(content).toEqual([{ type: "text", text: "No memories." }]);
  });

  it("recalls by meaning, and lets the process exit", async () => {
    expect(await runScript(recallByMeaning("annals", "./memory"))).toBe(EXPECTED_RECALL);
  });

  it("exports annals/effect", async () => {
    const count = await runScript(`console.log(Object.keys(await import("annals/effect")).length)`);
    expect(Number(count)).toBeGreaterThan(0);
  });

  it("gives Node bundles that export what the modules do, and share their classes", async () => {
    const { exports } = JSON.parse(await readFile(join(projectRoot, "package.json"), "utf8"));
    const entries = Object.entries(exports).filter(([, paths]) => paths.node);
    const namesIn = (specifiers) =>
      runScript(
        `for (const each of ${JSON.stringify(specifiers)}) console.log(Object.keys(await import(each)))`,
      );
    expect(await namesIn(entries.map(([path]) => posix.join("annals", path)))).toBe(
      await namesIn(entries.map(([, paths]) => `./node_modules/annals/${paths.default}`)),
    );
    const script = `const entries = await Promise.all(["annals", "annals/effect", "annals/provider"].map((name) => import(name)));
      console.log(new Set(entries.map(({ AnnalsError }) => AnnalsError)).size, import.meta.resolve("annals"))`;
    expect(await runScript(script)).toMatch(/^1 .*dist\/node\/index\.js\n$/);
    expect(await readFile(inProject("node_modules/annals/dist/node/licences.txt"), "utf8")).toMatch(
      /commander.*effect.*xstate.*zod/s,
    );
  });

  it("has a working bin", async () => {
    expect(await run(project, inProject("node_modules/.bin/annals"), "--help")).toMatch(/recall/);
  });

  it("has types that a strict project accepts", async () => {
    const program = `${recallByMeaning("annals", "./memory")}
      export * as effect from "annals/effect";
      // @ts-expect-error Were the types missing or loose, this would pass.
      await scope.remember(42);`;
    await writeFile(inProject("main.ts"), program);
    const tsc = join(projectRoot, "node_modules/.bin/tsc");
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "esnext"];
    const check = run(project, tsc, ...flags, "--ignoreConfig", "main.ts");
    expect(await check.catch((error: { stdout: string }) => error.stdout)).toBe("");
  });

  it("brings no dependency that downloads or compiles at install", async () => {
    const lock = JSON.parse(await readFile(inProject("package-lock.json"), "utf8"));
    const scripted = Object.keys(lock.packages).filter(
      (key) => lock.packages[key].hasInstallScript,
    );
    // Its script only looks for the binary that it ships.
    expect(scripted).toEqual(["node_modules/@photostructure/sqlite"]);
    expect(existsSync(inProject("node_modules/@photostructure/sqlite/build"))).toBe(false);
  });

  it.each([
    [
      "embedders/embedding-process",
      /@huggingface\/jinja.*MIT License.*transformers.*Apache License/s,
    ],
    [
      "embedders/browser/embedding-worker",
      /transformers.*Apache License.*onnxruntime-web.*Microsoft/s,
    ],
    ["steps/steps-worker", /wink-eng-lite-web-model.*wink-nlp.*Permission is hereby granted/s],
  ])("carries the licences of what %s bundles", async (bundle, expected) => {
    const file = `node_modules/annals/dist/adapters/${bundle}.generated.licences.txt`;
    expect(await readFile(inProject(file), "utf8")).toMatch(expected);
  });
});
