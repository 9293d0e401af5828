/** One run of Postgres on a folder of data, from its start until it stops or crashes. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { type Extension, parse, PGlite, protocol } from "@electric-sql/pglite";
import { vector } from "@electric-sql/pglite-pgvector";
import { AnnalsError, messageOf } from "../../../../domain/errors.ts";
import type { Session, Value } from "../driver.ts";
import { abandon, keepingExitCode, type Runtime, watchForCrash } from "./emscripten.ts";
import { patchFiles } from "./files.ts";
import { statement } from "./statement.ts";

/** Small WAL files make a purge cheap. A page's checksum would not survive `patchFiles`. */
const CREATION = ["--wal-segsize=1", "--no-data-checksums"];

const SETTINGS = {
  fsync: "on",
  // The default is fdatasync, which Emscripten answers without asking the file system.
  wal_sync_method: "fsync",
  // A recycled file keeps its old text until that is overwritten.
  wal_recycle: "off",
  wal_level: "minimal",
  max_wal_senders: 0,
  min_wal_size: "2MB",
  shared_buffers: "32MB",
};

const START = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== "-F"),
  ...Object.entries(SETTINGS).flatMap(([name, value]) => ["-c", `${name}=${value}`]),
];

export class Instance implements Session {
  /** Written since it started, or since this was last set. */
  walBytes = 0;
  #postgres!: PGlite;
  #runtime: Runtime | undefined;
  #crash: Error | undefined;
  #lastWords: string | undefined;

  /** Creates the database if the folder is empty. The caller must hold the lock. */
  static async start(data: string, name: string): Promise<Instance> {
    const instance = new Instance();
    try {
      await keepingExitCode(() => instance.#start(data));
      return instance;
    } catch (cause) {
      if (instance.#runtime) abandon(instance.#runtime);
      throw new AnnalsError(
        "store_unavailable",
        `${name} could not start: ${instance.#lastWords ?? messageOf(cause)}. ` +
          "Check that its disk has room. If it is damaged, restore a backup into a new folder.",
        { cause },
      );
    }
  }

  async #start(data: string): Promise<void> {
    // Left by a kill, and Postgres refuses to start if it was cut short.
    await rm(join(data, "postmaster.pid"), { force: true });
    const prepare = (module: object) => {
      this.#runtime = module as Runtime;
      patchFiles(this.#runtime, (bytes) => (this.walBytes += bytes));
    };
    const patches: Extension = {
      name: "patches",
      setup: async (_, options: { preRun: unknown[] }) => ({
        emscriptenOpts: { ...options, preRun: [...options.preRun, prepare] },
      }),
    };
    this.#postgres = await PGlite.create({
      dataDir: `file://${data}`,
      extensions: { vector, patches },
      initDbStartParams: CREATION,
      startParams: START,
      onStderr: (line) => {
        this.#lastWords = /(?:FATAL|PANIC): +(.*)/.exec(line)?.[1] ?? this.#lastWords;
        return false;
      },
    });
    watchForCrash(this.#runtime!, (cause) => {
      this.#crash = new Error(`PGlite crashed (${this.#lastWords ?? messageOf(cause)})`, { cause });
      return this.#crash;
    });
    this.walBytes = 0;
    this.#lastWords = undefined;
  }

  get hasCrashed(): boolean {
    return this.#crash !== undefined;
  }

  async query<Row>(text: string, values: readonly Value[] = []): Promise<Row[]> {
    const replies = await this.#send(statement(text, values));
    return (parse.parseResults(replies, this.#postgres.parsers)[0]?.rows ?? []) as Row[];
  }

  async script(text: string): Promise<void> {
    await this.#send(protocol.serialize.query(text));
  }

  async stop(): Promise<void> {
    if (!this.#crash) await keepingExitCode(() => this.#postgres.close());
  }

  async #send(message: Uint8Array) {
    if (this.#crash) throw this.#crash;
    return this.#postgres.execProtocolStream(message, { syncToFs: false });
  }
}
