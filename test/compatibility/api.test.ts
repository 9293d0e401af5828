/** A change here is a change for users. If it is meant, run `npx vitest run test/compatibility -u`. */
import { spawnSync } from "node:child_process";
import { symlinkSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import * as agentpm from "../../src/agentpm.ts";
import * as effect from "../../src/effect.ts";
import * as aiSdk from "../../src/hosts/ai-sdk/index.ts";
import * as http from "../../src/hosts/http/index.ts";
import * as provider from "../../src/hosts/provider/index.ts";
import * as annals from "../../src/index.ts";
import * as models from "../../src/models.ts";
import * as remote from "../../src/remote.ts";
import * as servers from "../../src/servers.ts";
import * as testing from "../../src/testing/index.ts";
import { scratchFolder } from "../engine/support.ts";
import { inProject } from "../files.ts";
import { surfaceOf } from "./surface.ts";

it("exports the same names at run time", () => {
  const namesIn = (module) => Object.keys(module).toSorted().join(" ");
  expect(namesIn(annals)).toBe("AnnalsError auditLog memoryStore openAnnals openLog");
  expect(namesIn(agentpm)).toBe("adoptRecords openWorkspace serverKnowledge");
  expect(namesIn(aiSdk)).toBe("memoryMiddleware");
  expect(namesIn(http)).toBe("engineHandler listen statelessHandler");
  expect(namesIn(remote)).toBe("remoteEmbedder remoteJudge remoteSummariser");
  expect(namesIn(servers)).toBe("provision provisionSql serverStore");
  expect(namesIn(provider)).toBe(
    "AnnalsError contentHash scopeColumns serveEmbeddings serveKnowledge serveMemory serveModel",
  );
  expect(namesIn(effect)).toBe("Annals AnnalsError");
  expect(namesIn(models)).toBe(
    "anthropic modelExtractor modelJudge modelSummariser openAiCompatible",
  );
  expect(namesIn(testing)).toBe(
    "DRILLS ReferenceModel StrictHost checkHistories commands faults faultyStore histories isStaging " +
      "memoryConformance runDrills runHistory simulatedClock stagingStream storeContract strictMemory",
  );
});

/** The declaration file of each entry point, within dist/. */
const entries = Object.entries(manifest.exports).flatMap(([path, target]) =>
  typeof target === "string"
    ? []
    : [[posix.join("annals", path), posix.relative("dist", target.types)]],
);

const tsc = (...args) =>
  spawnSync(process.execPath, [inProject("node_modules/typescript/bin/tsc"), ...args], {
    encoding: "utf8",
  });

it("declares the same types, which are sound without what is internal", async () => {
  const out = scratchFolder();
  const build = ["--project", inProject("tsconfig.build.json"), "--outDir", out];
  tsc(...build, "--emitDeclarationOnly", "--removeComments", "--noCheck");
  const files = Object.fromEntries(entries.map(([name, file]) => [name, join(out, file)]));
  await expect(surfaceOf(files)).toMatchFileSnapshot("public-api.txt");

  symlinkSync(inProject("node_modules"), join(out, "node_modules"), "junction");
  writeFileSync(join(out, "package.json"), JSON.stringify({ type: "module" }));
  const strict = [
    "--ignoreConfig",
    "--strict",
    "--exactOptionalPropertyTypes",
    "--noEmit",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  expect(tsc(...strict, ...Object.values(files))).toMatchObject({ stdout: "", status: 0 });
});
