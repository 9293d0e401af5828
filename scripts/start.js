// `npm start` runs the demo, and `npm start -- ARGS` the command line, both from source and in
// this process, so that signals and the exit code need no forwarding. `deno task start` does too.
import { pathToFileURL } from "node:url";
import { inProject } from "./project.js";

if (!process.versions.deno) {
  await import("./setup.js");
  const { register } = await import("tsx/esm/api");
  register({ tsconfig: inProject("tsconfig.json") });
}

const entry = inProject(process.argv.length > 2 ? "src/hosts/cli/main.ts" : "examples/demo.ts");

// Task runners move to the project's root, but a path means what it meant where it was typed.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv[1] = entry;
await import(pathToFileURL(entry).href);
