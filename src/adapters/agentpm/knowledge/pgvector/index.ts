/** Knowledge in Postgres. Search is an exact scan of one package, with no approximate index. */
import type { ConnectionOptions } from "node:tls";
import { AnnalsError } from "../../../../domain/errors.ts";
import type { Address } from "../../../servers/address.ts";
import { reconnecting } from "../../../servers/reconnecting.ts";
import { checkedSchema } from "../../../stores/postgres/database.ts";
import { mayPass, sqlStateOf } from "../../../stores/postgres/faults.ts";
import { poolAt } from "../../../stores/postgres/pool.ts";
import { type Backend, backendFailed } from "../external/backend.ts";
import { ABSENT } from "../external/edition.ts";
import { nearestIn, problemIn, replaceIn } from "./rows.ts";
import { createTables, findTables, type Tables } from "./tables.ts";

const MAX_DIMENSIONS = 16_000;
const NO_SUCH_TABLE = "42P01";

const WAYS_OUT: readonly (readonly [RegExp, string])[] = [
  [/^28/, "Check the user, the password and sslmode."],
  [/^3D000/, "Create that database, or name another."],
  [
    /^(?:42501|25006)/,
    "Serving needs a role that may read the tables, and loading one that may create and write them.",
  ],
  [/^0A000/, "Install pgvector on the server."],
];

export function pgvectorBackend(address: Address, tls?: ConnectionOptions): Backend {
  const schema = checkedSchema(address.text("schema"));
  const driver = poolAt(address, tls);
  const name = `${address.shown} (schema ${schema})`;
  let tables: Tables | undefined;
  let isClosed = false;

  async function attempt<T>(call: () => Promise<T>, patienceMs: number, signal?: AbortSignal) {
    const isWorthRepeating = (fault: unknown) => !isClosed && !signal?.aborted && mayPass(fault);
    try {
      return await reconnecting(call, isWorthRepeating, patienceMs);
    } catch (fault) {
      if (fault instanceof AnnalsError) throw fault;
      const [, wayOut = "Check the server, and try again."] =
        WAYS_OUT.find(([sign]) => sign.test(sqlStateOf(fault) ?? "")) ?? [];
      const message = `${name} failed: ${driver.reasonOf(fault)}. ${wayOut}`;
      throw backendFailed(message, isWorthRepeating(fault));
    }
  }

  // With no patience: at the start, a wrong address is likelier than a restart.
  const problemWith: Backend["problemWith"] = (edition) =>
    attempt(async () => {
      const found = await findTables(driver, schema);
      tables = found ?? tables;
      return found ? problemIn(driver, found, edition) : ABSENT;
    }, 0);

  return {
    name,
    maxNearest: Infinity,
    problemWith,

    nearest: (edition, query, count) =>
      attempt(
        () =>
          nearestIn(driver, tables!, edition, query, count).catch((fault: unknown) => {
            if (sqlStateOf(fault) !== NO_SUCH_TABLE) throw fault;
            return { held: 0, metric: "dotproduct" as const, entries: [] };
          }),
        driver.reconnectMs,
      ),

    async load(edition, entries, signal) {
      if (edition.dimensions > MAX_DIMENSIONS)
        throw new AnnalsError(
          "unsupported",
          `${edition.stamp.package} has ${edition.dimensions} dimensions, and pgvector takes ${MAX_DIMENSIONS}.`,
        );
      if ((await problemWith(edition)) === undefined) return false;
      const replace = async () => {
        const target =
          (await findTables(driver, schema)) ??
          (await driver.transaction((session) => createTables(session, schema)));
        await driver.transaction(async (session) => {
          await replaceIn(session, target, edition, entries(), signal);
          const problem = await problemIn(session, target, edition);
          if (!problem) return;
          throw backendFailed(`The load was undone, because after it ${name} ${problem}.`, false);
        });
      };
      await attempt(replace, driver.reconnectMs, signal);
      return true;
    },

    close() {
      isClosed = true;
      return driver.close();
    },
  };
}
