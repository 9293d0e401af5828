import type { Owner } from "../format.ts";
import { isObject, type JsonObject, textOf } from "../json/values.ts";

/** Whose conversation or memory it is. An organisation's export holds all of its members. */
export const accountOf = ({ account, account_uuid }: JsonObject): Owner => ({
  product: "Claude",
  id: textOf(isObject(account) ? account.uuid : account_uuid).trim() || undefined,
});
