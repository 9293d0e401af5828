import { type Extension, IdbFs, type PGliteOptions } from "@electric-sql/pglite";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { RecentTables } from "../../domain/ports/recent-database.ts";
import { type Opening, serveCalls } from "../workers/serve.ts";
import type { DatabaseWork } from "./contract.ts";
import { explain } from "./faults.ts";
import { startPostgres } from "./postgres.ts";
import { VOLATILE_FOLDER } from "./schema.ts";
import { recentTables } from "./tables.ts";

/** `idb://`, but written when asked and not after each statement, which takes over 100 ms. */
class FilesSavedOnRequest extends IdbFs {
  override initialSyncFs(): Promise<void> {
    // The files hold a link to it, and loading fails on a link that leads nowhere.
    this.pg!.Module.FS.mkdirTree(VOLATILE_FOLDER);
    return super.initialSyncFs();
  }

  override async syncToFs(): Promise<void> {}

  save(): Promise<void> {
    return super.syncToFs();
  }
}

/** PGlite would fetch the bundle from a URL, which a page's `connect-src` may forbid. */
const extensionFrom = (name: string, tar: Promise<Blob>): Extension => ({
  name,
  async setup(_, options) {
    const add = (module: { pg_extensions: Record<string, Promise<Blob | null>> }) => {
      module.pg_extensions[name] = tar;
    };
    return { emscriptenOpts: { ...options, preRun: [...options.preRun, add] } };
  },
});

async function compile(asset: Opening<DatabaseWork>["asset"]): Promise<PGliteOptions> {
  const moduleOf = async (name: string) => WebAssembly.compile(await asset(name));
  const gzipped = new Blob([await asset("vector.tar.gz")]).stream();
  const vector = new Response(gzipped.pipeThrough(new DecompressionStream("gzip"))).blob();
  try {
    return {
      pgliteWasmModule: await moduleOf("pglite.wasm"),
      initdbWasmModule: await moduleOf("initdb.wasm"),
      fsBundle: new Blob([await asset("pglite.data")]),
      extensions: { vector: extensionFrom("vector", vector) },
    };
  } catch (cause) {
    throw new AnnalsError(
      "unsupported",
      `The database of recent events cannot run here (${messageOf(cause)}). If the page has a ` +
        "Content Security Policy, it must allow `script-src 'wasm-unsafe-eval'`.",
    );
  }
}

const rethrowExplained = (cause: unknown): never => {
  throw explain(cause);
};

serveCalls<DatabaseWork>(async ({ asset }) => {
  const program = await compile(asset);
  let tables: RecentTables;
  return {
    compile() {},
    async open(directory) {
      const fs = new FilesSavedOnRequest(directory);
      const postgres = await startPostgres({ ...program, fs }).catch(rethrowExplained);
      tables = recentTables(postgres, () => fs.save());
    },
    use: ({ method, args }) =>
      (tables[method] as (...args: unknown[]) => Promise<unknown>)(...args).catch(rethrowExplained),
  };
});
