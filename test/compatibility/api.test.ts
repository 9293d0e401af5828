/** A change here is a change for users. If it is meant, run `npx vitest run test/compatibility -u`. */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import * as effect from "../../src/effect.ts";
import * as annals from "../../src/index.ts";
import * as models from "../../src/models.ts";
import { scratchFolder } from "../engine/support.ts";
import { surfaceOf } from "./surface.ts";

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

it("exports the same names at run time", () => {
  const namesIn = (module) => Object.keys(module).toSorted().join(" ");
  expect(namesIn(annals)).toBe("AnnalsError auditLog memoryStore openAnnals openLog");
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
  });
  await expect(surface).toMatchFileSnapshot("public-api.txt");
});
