// Redraws the state machines in docs/architecture.md. With --check, it only fails if they are stale.
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { inProject } from "../project.js";
import { findMachines } from "./machines.ts";
import { withDiagrams } from "./page.ts";

const { check } = parseArgs({ options: { check: { type: "boolean" } } }).values;
const path = inProject("docs/architecture.md");
const page = readFileSync(path, "utf8").replaceAll("\r\n", "\n");
const drawn = withDiagrams(page, await findMachines());

if (!check) writeFileSync(path, drawn);
else if (drawn !== page) {
  console.error("The diagrams in docs/architecture.md are stale. Run: npm run diagrams");
  process.exitCode = 1;
}
