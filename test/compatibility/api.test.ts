/** A change here is a change for users. If it is meant, run `npx vitest run test/compatibility -u`. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import * as agentpm from "../../src/agentpm.ts";
import * as effect from "../../src/effect.ts";
import * as aiSdk from "../../src/hosts/ai-sdk/index.ts";
import * as http from "../../src/hosts/http/index.ts";
import * as provider from "../../src/hosts/provider/index.ts";
import * as annals from "../../src/index.ts";
import * as models from "../../src/models.ts";
import * as remote from "../../src/remote.ts";
import * as servers from "../../src/servers.ts";
import { scratchFolder } from "../engine/support.ts";
import { surfaceOf } from "./surface.ts";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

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
});

it("declares the same types", async () => {
  const out = scratchFolder();
  const flags = ["--emitDeclarationOnly", "--removeComments", "--stripInternal", "--noCheck"];
  execFileSync(process.execPath, [
    inProject("node_modules/typescript/bin/tsc"),
    ...flags,
    "--project",
    inProject("tsconfig.build.json"),
    "--outDir",
    out,
  ]);
  const surface = surfaceOf({
    annals: join(out, "index.d.ts"),
    "annals/effect": join(out, "effect.d.ts"),
    "annals/models": join(out, "models.d.ts"),
    "annals/agentpm": join(out, "agentpm.d.ts"),
    "annals/ai-sdk": join(out, "hosts/ai-sdk/index.d.ts"),
    "annals/http": join(out, "hosts/http/index.d.ts"),
    "annals/remote": join(out, "remote.d.ts"),
    "annals/servers": join(out, "servers.d.ts"),
    "annals/panel": join(out, "hosts/panel/index.d.ts"),
    "annals/provider": join(out, "hosts/provider/index.d.ts"),
    "annals/testing": join(out, "testing/index.d.ts"),
  });
  await expect(surface).toMatchFileSnapshot("public-api.txt");
});
