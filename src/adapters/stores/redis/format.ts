/** Checking a store's format, and setting one up. */
import { AnnalsError } from "../../../domain/errors.ts";
import { notStandalone } from "./faults.ts";
import type { Keyspace } from "./keyspace.ts";
import { FORMAT_VERSION, reading } from "./script.ts";

const CHECK_FORMAT = reading("return 1");

/** HELLO is open to every user, as INFO is not. */
async function assertStandalone(keyspace: Keyspace): Promise<void> {
  const facts = (await keyspace.askIfAllowed<unknown[]>("HELLO", "2")) ?? [];
  const mode = facts[facts.indexOf("mode") + 1];
  if (mode === "cluster") throw notStandalone(keyspace.address, "Cluster");
  if (mode === "sentinel") throw notStandalone(keyspace.address, "Sentinel");
}

/** Reads only, and with no patience: at open, a wrong address is likelier than a restart. */
export const verify = (keyspace: Keyspace): Promise<void> =>
  keyspace.attempt(async () => {
    await assertStandalone(keyspace);
    await keyspace.runOnce(CHECK_FORMAT, []);
  }, 0);

/** Resolves to whether the store is new. */
export const provision = (keyspace: Keyspace): Promise<boolean> =>
  keyspace.attempt(async () => {
    const { address, connection } = keyspace;
    const key = keyspace.key("format");
    await assertStandalone(keyspace);
    const type = await connection.send<string>(["TYPE", key]);
    const isOurs = type === "string" && /^[1-9]\d*$/.test(await connection.send(["GET", key]));
    if (type !== "none" && !isOurs) {
      throw new AnnalsError(
        "invalid_input",
        `${address.shown} has a key ${key} already. Name another prefix.`,
      );
    }
    const isNew = !isOurs && (await connection.send(["SET", key, `${FORMAT_VERSION}`, "NX"]));
    await keyspace.runOnce(CHECK_FORMAT, []);
    return isNew === "OK";
  }, 0);
