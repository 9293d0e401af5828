import type { Store } from "../../../domain/ports/store.ts";

export declare function openPgliteStore(folder: string): Promise<Store>;
