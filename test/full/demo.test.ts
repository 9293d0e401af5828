import { execFile } from "node:child_process";
import { readdir } from "node:fs/promises";
import { promisify } from "node:util";
import { describe, expect, it } from "vitest";
import { commandLine, EXAMPLE_EXPORT } from "../cli/support.ts";
import { localHub } from "../embedders/local-hub.ts";
import { inProject, scratchFolder } from "../files.ts";

async function runDemo(env: Record<string, string> = {}) {
  const temporary = await scratchFolder();
  const { stdout } = await promisify(execFile)(process.execPath, [inProject("scripts/start.js")], {
    env: { ...process.env, TMPDIR: temporary, ...env },
  });
  const leftovers = (await readdir(temporary)).filter((name) => name.startsWith("annals-"));
  const answers = Array.from(stdout.matchAll(/→ (.*)/g), ([, answer]) => answer);
  return { stdout, answers, leftovers };
}

const PASSAGE = "My greyhound Pixel trembles and hides under the bed during thunderstorms.";
/** The export says it twice: as a memory, and in a message that may be distilled. */
const ALLERGY = expect.stringMatching(/allergic to peanuts|Peanuts make my throat swell/);
const LEARNING = /saved: .*green\.\n.*> .*\n.*saved: .*blue.*\n.*retired: .*green\./;
const CORRECTING_AND_FORGETTING = [
  "Mira lives in Oslo.",
  "Mira lives in Bergen.",
  "Mira owes 40,000 kroner on a credit card.",
  "(nothing)",
];

describe("the demo", () => {
  it("recalls by meaning, corrects, learns, forgets and cleans up", async () => {
    const { stdout, answers, leftovers } = await runDemo();
    expect(answers).toEqual([
      ALLERGY,
      "Mira works as a nurse on a children's ward.",
      PASSAGE,
      ...CORRECTING_AND_FORGETTING,
    ]);
    expect(stdout).toMatch(/Oslo\. +retired by a correction\n.*Bergen\. +current/);
    expect(stdout).toMatch(LEARNING);
    const profile = stdout.split("The profile")[1];
    expect(profile).toMatch(/^.*\n +- Mira lives in Bergen\.\n[^]*blue/);
    expect(profile).not.toMatch(/Oslo|green|credit card/);
    expect(leftovers).toEqual([]);
  });

  it("says so when the model cannot be had, and works by words", async () => {
    const hubWithoutIt = await localHub();
    const { stdout, answers } = await runDemo({
      ANNALS_MODEL_CACHE: await scratchFolder(),
      HF_ENDPOINT: hubWithoutIt.endpoint,
    });
    expect(stdout).toMatch(/recall by meaning is off\n.*unavailable/);
    expect(stdout).toMatch(LEARNING);
    expect(answers).toEqual([
      "Mira is allergic to peanuts.",
      PASSAGE,
      ...CORRECTING_AND_FORGETTING,
    ]);
  });
});

describe("the command line, with the default model", () => {
  it("finishes its indexing, so that the next run recalls by meaning", async () => {
    const { within } = await commandLine();
    const annals = within({ env: { ANNALS_EMBEDDER: "" } });
    await annals("import", EXAMPLE_EXPORT);
    expect(await annals("recall", "her profession", "--only", "memories", "--limit", "1")).toEqual({
      code: 0,
      stdout: expect.stringContaining("works as a nurse"),
      stderr: "",
    });
  });
});
