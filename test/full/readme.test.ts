import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished } from "vitest";
import { projectRoot, runProgram } from "../embedders/helpers.ts";
import { scratchFolder } from "../files.ts";
import { zip } from "../importers/support.ts";
import { BLOCKS, COMMANDS } from "./readme-blocks.ts";

/** demo.test.ts runs the first, CI the second, and package.test.ts the third and the programs. */
const RUN_ELSEWHERE = /^npm (start|test|install \S+\.tgz)$/;

const HISTORY = [
  {
    uuid: "c1",
    name: "Travel",
    created_at: "2025-05-01T10:00:00Z",
    chat_messages: [
      {
        uuid: "m1",
        sender: "human",
        text: "When does the ferry to Stavanger leave?",
        created_at: "2025-05-01T10:00:00Z",
      },
    ],
  },
];

async function expectPanel(command: string, env: NodeJS.ProcessEnv) {
  // In a group of its own, so that the server stops along with npm.
  const child = spawn(command, { shell: true, cwd: projectRoot, env, detached: true });
  const closed = once(child, "close");
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid!);
    await closed;
  });
  let address = "";
  for await (const line of createInterface(child.stdout)) {
    address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0] ?? "";
    if (address) break;
  }
  child.stdout.resume();
  expect((await fetch(address)).status).toBe(200);
}

describe("the README", () => {
  it("has no block of a kind that the tests do not run", () => {
    expect(new Set(BLOCKS.map(({ language }) => language))).toEqual(new Set(["sh", "ts"]));
  });

  it("has commands that work as they are written, in order", async () => {
    const home = await scratchFolder();
    await mkdir(join(home, "Downloads"));
    await writeFile(
      join(home, "Downloads/claude-export.zip"),
      await zip({ "conversations.json": JSON.stringify(HISTORY) }),
    );
    const env = { ...process.env, ANNALS_STORE: join(home, "store") };

    const commands = COMMANDS.filter((command) => !RUN_ELSEWHERE.test(command));
    expect(commands.length).toBeGreaterThan(0);
    for (const written of commands) {
      expect(written, "a command that this test can run safely").toMatch(/^npm start -- /);
      const command = written.replace("npm start", "npm start --silent").replace("~/", `${home}/`);
      if (command.endsWith(" ui")) await expectPanel(command, env);
      else expect((await runProgram("sh", ["-c", command], { env })).stdout, written).not.toBe("");
    }
  });
});
