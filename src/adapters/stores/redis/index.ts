/** A store on a Redis server, which any number of nodes may share. */
import type { ConnectionOptions } from "node:tls";
import type { Store } from "../../../domain/ports/store.ts";
import type { Address } from "../../servers/address.ts";
import { redisBlobs } from "./blobs.ts";
import { provision, verify } from "./format.ts";
import { Keyspace } from "./keyspace.ts";
import { redisLeases } from "./leases.ts";
import { redisLog } from "./log.ts";
import { News } from "./news.ts";
import { risks } from "./risks.ts";

/** Connects at its first use. */
export function redisStore(address: Address, tls?: ConnectionOptions): Store {
  const keyspace = new Keyspace(address, tls);
  const news = new News(keyspace);
  return {
    log: redisLog(keyspace, news),
    blobs: redisBlobs(keyspace),
    leases: redisLeases(keyspace),
    hasTables: false,
    migrate: () => verify(keyspace),
    risks: () => risks(keyspace),
    close() {
      news.close();
      return keyspace.connection.close();
    },
  };
}

/** Resolves to whether the store is new. */
export async function provisionRedis(address: Address, tls?: ConnectionOptions): Promise<boolean> {
  const keyspace = new Keyspace(address, tls);
  try {
    return await provision(keyspace);
  } finally {
    await keyspace.connection.close();
  }
}
