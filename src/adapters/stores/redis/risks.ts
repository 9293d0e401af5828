import type { Keyspace } from "./keyspace.ts";

interface Rule {
  readonly name: string;
  readonly safe: string;
  readonly otherwise: string;
}

const APPEND_ONLY: Rule = {
  name: "appendonly",
  safe: "yes",
  otherwise: "with no append-only file, a restart loses every write since the last snapshot",
};
const FSYNC: Rule = {
  name: "appendfsync",
  safe: "always",
  otherwise: "a crash of its machine can lose the last writes that were acknowledged",
};
const EVICTION: Rule = {
  name: "maxmemory-policy",
  safe: "noeviction",
  otherwise: "it may evict the store's keys when its memory is full",
};
const REPLICA =
  "is a replica, so a read may miss a correction or an erasure. Connect to the primary.";

/** Each setting that could lose data, or that cannot be read. INFO comes first: CONFIG is often off. */
export const risks = (keyspace: Keyspace): Promise<string[]> =>
  keyspace.attempt(async () => {
    const { shown } = keyspace.address;
    const info = (await keyspace.askIfAllowed<string>("INFO")) ?? "";
    const reported = (field: string) => new RegExp(`^${field}:(\\S+)`, "m").exec(info)?.[1];
    const configured = async ({ name }: Rule) =>
      (await keyspace.askIfAllowed<string[]>("CONFIG", "GET", name))?.[1];
    const judge = ({ name, safe, otherwise }: Rule, value: string | undefined) => {
      if (value === safe) return [];
      return value === undefined
        ? `${shown} does not let ${name} be read. Check that it is ${safe}: if not, ${otherwise}.`
        : `${shown} has ${name} ${value}, so ${otherwise}. Set it to ${safe}.`;
    };

    const appendOnly =
      ["no", "yes"][Number(reported("aof_enabled"))] ?? (await configured(APPEND_ONLY));
    return [
      reported("role") === "slave" ? `${shown} ${REPLICA}` : [],
      judge(APPEND_ONLY, appendOnly),
      appendOnly === "no" ? [] : judge(FSYNC, await configured(FSYNC)),
      judge(EVICTION, reported("maxmemory_policy") ?? (await configured(EVICTION))),
    ].flat();
  });
