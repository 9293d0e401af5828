import { Writable } from "node:stream";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Progress } from "../../src/hosts/cli/terminal/progress.ts";
import { WorkMeter } from "../../src/hosts/cli/work-meter.ts";
import { Capture, commandLine } from "./support.ts";

const HOSTILE = "tea\x1b[2J\x9b31m\x07\r\u202eevil";

describe("stored text", () => {
  it("is escaped wherever people read it, and exact in JSON", async () => {
    const { within, annals, json } = await commandLine();
    const scope = ["--scope", `user=${HOSTILE}`];
    const labels = ["--id", HOSTILE, "--author", HOSTILE, "--metadata", `k=${HOSTILE}`, ...scope];
    await json("observe", HOSTILE, "--conversation", HOSTILE, "--title", HOSTILE, ...labels);
    expect((await json("remember", HOSTILE, "--kind", HOSTILE, ...labels)).text).toBe(HOSTILE);

    await json("screen", HOSTILE, "--title", HOSTILE, "--url", HOSTILE, ...scope);
    await json("remember", "Likes jam", "--entity", HOSTILE, ...scope);

    const onTerminal = within({ terminal: true, env: { NO_COLOR: "1" } });
    for (const argv of [
      ["list"],
      ["list", "--json"],
      ["get", HOSTILE],
      ["history", HOSTILE],
      ["recall", "tea"],
      ["context", "tea"],
      ["conversations"],
      ["conversations", HOSTILE],
      ["profile"],
      ["entities"],
      ["screen", HOSTILE],
      ["scopes"],
      ["status"],
      ["export"],
      ["forget", "--all"],
      ["get", "tea"],
      ["import", HOSTILE],
      [HOSTILE],
    ]) {
      const { stdout, stderr } = await onTerminal(...argv, ...scope);
      expect(stdout + stderr, argv[0]).toContain("\\u202eevil");
      expect(stdout + stderr, argv[0]).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    }
    expect((await annals("export", ...scope)).stdout).toContain("\u202eevil");
  });

  it("cannot pass a line of its own off as another entry", async () => {
    const { annals, json } = await commandLine();
    await json("remember", "Real\nfake  Forged", "--id", "real");
    expect((await annals("list")).stdout).toBe("real  Real\n      fake  Forged\n");
  });

  it("is wrapped and coloured only on a terminal", async () => {
    const { within, annals, json } = await commandLine();
    const [start, end] = ["word ".repeat(11).trim(), "and more"];
    await json("remember", `${start} ${end}`, "--id", "id");
    expect((await annals("list")).stdout).toBe(`id  ${start} ${end}\n`);
    expect((await within({ terminal: true })("list")).stdout).toBe(
      `\x1b[36mid  \x1b[0m${start}\n    ${end}\n`,
    );
  });
});

describe("standard output", () => {
  const failing = (code: string, message: string) =>
    new Writable({ write: (_, __, done) => done(Object.assign(new Error(message), { code })) });

  it.each(["list", "export"])("may be closed under %s, but not full", async (command) => {
    const { within, json } = await commandLine();
    await json("remember", "Likes tea");
    expect(await within({ stdout: failing("EPIPE", "write EPIPE") })(command)).toMatchObject({
      code: 0,
      stderr: "",
    });
    const full = failing("ENOSPC", "ENOSPC: no space left on device, write");
    expect(await within({ stdout: full })(command)).toMatchObject({
      code: 1,
      stderr: "error: The result could not be written: no space left on device.\n",
    });
  });
});

describe("progress", () => {
  function progressOn(stderr: Capture) {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    return new Progress({ stderr, env: {} });
  }

  it("is silent at first, then an occasional line, where there is no terminal", () => {
    const stderr = new Capture();
    const progress = progressOn(stderr);
    for (let second = 0; second < 12; second++) {
      progress.show({ label: "Indexing", fraction: second / 20, detail: `${second} of 20` });
      vi.advanceTimersByTime(1000);
    }
    expect(stderr.text).toBe("Indexing: 25%, 5 of 20\nIndexing: 50%, 10 of 20\n");
  });

  it("draws the model's download as a bar on a terminal, and clears it", () => {
    const stderr = Object.assign(new Capture(true), { columns: 80 });
    const progress = progressOn(stderr);
    vi.advanceTimersByTime(1000);
    const download = { model: "m", file: "model.onnx", loadedBytes: 12e6, totalBytes: 24e6 };
    new WorkMeter(progress, { byMeaning: true }).downloading(download);
    progress.clear();
    expect(stderr.text).toMatch(/Downloading the model {2}█{12}░{12} {2}50%, 12.0 MB of 24.0 MB/);
    expect(stderr.text.endsWith("\x1b[2K")).toBe(true);
  });
});
