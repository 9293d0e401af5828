import { ErrorReply } from "@redis/client";
import { AnnalsError, type ErrorCode } from "../../../domain/errors.ts";
import type { Address } from "../../servers/address.ts";
import { MAY_HAVE_LANDED } from "../../servers/reconnecting.ts";
import { FORMAT_VERSION } from "./script.ts";

/** Set if the server itself answered. Redis 6 puts words of its own before a script's error. */
export const replyOf = (fault: unknown): string | undefined =>
  fault instanceof ErrorReply ? fault.message : undefined;

/** A restart, another client's long script, a failover, or no free connection. */
const PASSING = /\b(?:LOADING|BUSY|MASTERDOWN|UNBLOCKED)\b|max number of clients/;

export function mayPass(fault: unknown): boolean {
  if (fault instanceof AnnalsError) return false;
  const reply = replyOf(fault);
  return reply === undefined || PASSING.test(reply);
}

export const notStandalone = ({ shown }: Address, kind: "Cluster" | "Sentinel"): AnnalsError =>
  new AnnalsError(
    "unsupported",
    `${shown} is a Redis ${kind} node. Annals needs one primary that holds every key, ` +
      "because a write spans several. Connect to such a server, or use Postgres.",
  );

function wrongFormat({ shown }: Address, prefix: string, version: number): AnnalsError {
  if (version > FORMAT_VERSION) {
    return new AnnalsError(
      "store_too_new",
      `${shown} is in format ${version}, and this Annals reads up to format ${FORMAT_VERSION}. ` +
        "It has been left as it is. Upgrade Annals, and then run `annals provision`.",
    );
  }
  return new AnnalsError(
    "store_unprovisioned",
    `${shown} is not set up for Annals: the prefix ${prefix} holds no store. ` +
      "Run `annals provision` with the same --store. If it held one, the server has lost its data.",
  );
}

const FAULTS: readonly (readonly [RegExp, ErrorCode, string])[] = [
  [/\bOOM\b/, "store_full", "Raise maxmemory or free some memory, and try again."],
  [/\bMISCONF\b.*No space/, "store_full", "Free some space and try again."],
  [/\bREADONLY\b/, "store_read_only", "Connect to the primary, and not to a replica."],
  [
    /\bNOPERM\b|ACL failure|user executing the script/,
    "store_read_only",
    "Use a user that may read, write and run scripts on the store's keys.",
  ],
  [/\b(?:WRONGPASS|NOAUTH|AUTH)\b/, "store_unavailable", "Check the user and the password."],
  [/DB index/, "store_unavailable", "Check the database's number."],
  [/\bBUSY\b|max number of clients/, "store_busy", "Try again."],
  [/\b(?:WRONGTYPE|DAMAGED)\b/, "store_damaged", "Run `annals audit`."],
];

export function explain(fault: unknown, address: Address, prefix: string): AnnalsError {
  if (fault instanceof AnnalsError) return fault;
  const reply = replyOf(fault) ?? "";
  const [, version] = /^FORMAT (\S+)/.exec(reply) ?? [];
  if (version) return wrongFormat(address, prefix, Number(version));
  if (/^(?:MOVED|CLUSTERDOWN)\b|in cluster mode/.test(reply))
    return notStandalone(address, "Cluster");
  const [, code = "store_unavailable", wayOut = MAY_HAVE_LANDED] =
    FAULTS.find(([sign]) => sign.test(reply)) ?? [];
  const reason = address.reasonOf(fault).replace(/\.? script: \w+, on @user_script.*/, "");
  return new AnnalsError(code, `${address.shown} failed: ${reason}. ${wayOut}`);
}
