import { AnnalsError, type ErrorCode } from "../../../domain/errors.ts";
import type { Driver } from "./driver.ts";

/** Set if the database itself answered. */
export function sqlStateOf(fault: unknown): string | undefined {
  const { code, severity } = Object(fault) as { code?: string; severity?: string };
  return severity === undefined ? undefined : code;
}

/** A lost connection, a restart, no free connection, a deadlock, or a frozen transaction that was ended. */
const PASSING = /^(?:08|57P0[1235]|53300|40001|40P01|25P03)/;

export function mayPass(fault: unknown): boolean {
  if (fault instanceof AnnalsError) return false;
  const state = sqlStateOf(fault);
  return state === undefined || PASSING.test(state);
}

const UNPROVISIONED = /^(?:3D000|3F000|42P01)/;

const isUnprovisioned = (fault: unknown): boolean => UNPROVISIONED.test(sqlStateOf(fault) ?? "");

export const unprovisioned = (name: string, reason: string): AnnalsError =>
  new AnnalsError(
    "store_unprovisioned",
    `${name} is not set up for Annals: ${reason}. Run \`annals provision\` with the same --store.`,
  );

const FAULTS: readonly (readonly [RegExp, ErrorCode, string])[] = [
  [/^53100/, "store_full", "Free some space and try again."],
  [/^53200/, "store_unavailable", "With many partitions, raise max_locks_per_transaction."],
  [/^25006/, "store_read_only", "Connect to the primary, and not to a replica."],
  [
    /^42501/,
    "store_read_only",
    "Use a role that may do so. `annals provision --grant ROLE` lets one use the store.",
  ],
  [/^28/, "store_unavailable", "Check the user, the password and sslmode."],
  [/^(?:53300|55P03|57014|40)/, "store_busy", "Try again."],
  [/^(?:XX00[12]|23|42703)/, "store_damaged", "Run `annals audit`."],
];

export function explain(fault: unknown, driver: Driver, advice: string): AnnalsError {
  if (fault instanceof AnnalsError) return fault;
  const [state = "", reason] = [sqlStateOf(fault), driver.reasonOf(fault)];
  if (isUnprovisioned(fault)) return unprovisioned(driver.name, reason);
  const [, code = "store_unavailable", wayOut = advice] =
    FAULTS.find(([sign]) => sign.test(state)) ?? [];
  return new AnnalsError(code, `${driver.name} failed: ${reason}. ${wayOut}`);
}
