import { cp, symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, it } from "vitest";
import { DRILLS, runDrills } from "../../src/testing/drills/index.ts";
import { commandLine, EXAMPLE_EXPORT } from "../cli/support.ts";
import { deno, runProgram } from "../embedders/helpers.ts";
import { inProject, scratchFolder } from "../files.ts";

const failures = ({ seed, results }) =>
  results.flatMap(({ name, checks }) =>
    checks.filter(({ ok }) => !ok).map((check) => ({ name, seed, ...check })),
  );

it("passes every drill on a store that has learned from an import, and has jobs pending", async () => {
  const { store, json } = await commandLine();
  await json("import", EXAMPLE_EXPORT);
  await json("observe", "I moved to Tromsø.", "--conversation", "later", "--no-wait");
  const report = await runDrills({ store });
  expect(failures(report)).toEqual([]);
  expect(report.results.map(({ name }) => name)).toEqual(DRILLS.map(({ name }) => name));
});

async function expectDrillsToPass(...program) {
  const { store, json } = await commandLine();
  await json("remember", "Likes tea");
  const line = ["drill", "kill-writes", "full-disk", "--store", store, "--json"];
  const report = JSON.parse((await runProgram(process.execPath, [...program, ...line])).stdout);
  expect(failures(report)).toEqual([]);
  expect(report.results).toHaveLength(2);
}

it("starts its children on Deno", async () => {
  await expectDrillsToPass(deno, "run", "-A", inProject("src/hosts/cli/main.ts"));
});

it("starts its children once built", async () => {
  // Built aside, because another test rewrites dist/.
  const folder = await scratchFolder();
  const build = ["--project", inProject("tsconfig.build.json"), "--outDir", join(folder, "dist")];
  await runProgram(process.execPath, [
    inProject("node_modules/typescript/bin/tsc"),
    ...build,
    "--noCheck",
  ]);
  await cp(inProject("package.json"), join(folder, "package.json"));
  await symlink(inProject("node_modules"), join(folder, "node_modules"), "junction");
  await expectDrillsToPass(join(folder, "dist/hosts/cli/main.js"));
});
