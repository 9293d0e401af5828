import type { Store } from "../../../domain/ports/store.ts";
import { postgresBlobs } from "./blobs.ts";
import type { Database } from "./database.ts";
import { verify } from "./format.ts";
import { postgresLog } from "./log.ts";
import { News } from "./news.ts";
import { select } from "./queries.ts";
import { postgresVectors } from "./vectors.ts";

/** What a server and PGlite have in common. */
export function storeIn(database: Database, purge: () => Promise<void>): Store {
  const news = new News(database);
  return {
    log: postgresLog(database, news, purge),
    blobs: postgresBlobs(database),
    vectors: postgresVectors(database),
    hasTables: true,
    async migrate() {
      database.pgvector = await verify(database);
    },
    sql: (query, parameters) => select(database, query, parameters),
    close: () => news.send().then(() => database.close()),
  };
}
