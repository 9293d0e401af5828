import type { ConnectionOptions } from "node:tls";
import type { Store } from "../../../domain/ports/store.ts";
import type { Address } from "../../servers/address.ts";

export declare function redisStore(address: Address, tls?: ConnectionOptions): Store;
export declare function provisionRedis(address: Address, tls?: ConnectionOptions): Promise<boolean>;
