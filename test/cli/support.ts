import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { expect } from "vitest";
import { run } from "../../src/hosts/cli/run.ts";
import { openAnnals, type Scope } from "../../src/index.ts";
import { inProject, scratchFolder } from "../files.ts";

export { inProject, scratchFolder };

export const EXAMPLE_EXPORT = inProject("examples/claude-export");

export class Capture extends Writable {
  text = "";
  isTTY: boolean;
  columns = 60;

  constructor(isTTY = false) {
    super();
    this.isTTY = isTTY;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void) {
    this.text += chunk.toString();
    done();
  }
}

interface Surroundings {
  stdin?: string | Uint8Array | Readable;
  stdout?: Writable;
  terminal?: boolean;
  env?: Record<string, string>;
  signal?: AbortSignal;
}

/** The command line, in this process, on a store of its own and with no model. */
export async function commandLine() {
  const folder = await scratchFolder();
  const store = join(folder, "store");

  const within =
    ({ stdin = "", terminal = false, env, signal, ...rest }: Surroundings) =>
    async (...argv: string[]) => {
      const [stdout, stderr] = [new Capture(terminal), new Capture(terminal)];
      const source = stdin instanceof Readable ? stdin : Readable.from([Buffer.from(stdin)]);
      const code = await run(argv, {
        stdin: Object.assign(source, { isTTY: terminal }),
        stdout: rest.stdout ?? stdout,
        stderr,
        env: { ANNALS_STORE: store, ANNALS_EMBEDDER: "none", ...env },
        signal: signal ?? new AbortController().signal,
      });
      return { code, stdout: stdout.text, stderr: stderr.text };
    };
  const annals = within({});

  /** The result of a command that must succeed. */
  async function json(...argv: string[]) {
    const { code, stdout, stderr } = await annals("--json", ...argv);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  const texts = async (...argv: string[]) =>
    (await json("list", ...argv)).items.map(({ text }: { text: string }) => text);

  async function library<T>(use: (scope: Scope) => Promise<T>) {
    const engine = await openAnnals({ store, embedder: false });
    return use(engine.scope({ user: "me" })).finally(() => engine.close());
  }

  return { folder, store, annals, within, json, texts, library };
}
