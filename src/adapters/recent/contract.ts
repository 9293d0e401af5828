import type { RecentTables } from "../../domain/ports/recent-database.ts";

export interface DatabaseWork {
  setup: undefined;
  notice: never;
  calls: {
    /** Fails only if the browser cannot run Postgres at all. */
    compile(input: undefined): void;
    open(directory: string): void;
    use(call: { method: keyof RecentTables; args: unknown[] }): unknown;
  };
}
