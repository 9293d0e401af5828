/** A slip in --store or --scope reads as empty, which must not pass for the real thing. */
import { existsSync, statSync } from "node:fs";
import type { Scope } from "../../index.ts";
import { Failure } from "./failure.ts";
import type { Session } from "./session.ts";
import type { Settings } from "./settings.ts";
import { scopeName } from "./views/words.ts";

const isMissing = ({ storeFile }: Settings) => storeFile !== undefined && !existsSync(storeFile);

const holdsData = (file: string) =>
  existsSync(file) && statSync(file).isFile() && statSync(file).size > 0;

export const holdsNothing = async (scope: Scope): Promise<boolean> =>
  (await scope.events({ limit: 1 })).items.length === 0;

export function warnOfMissingStore({ settings, output }: Session): void {
  if (isMissing(settings) && !settings.isDefaultStore)
    output.warn(`There is no store at ${settings.store}. Check --store or ANNALS_STORE.`);
}

/** Keeps a file from being replaced by one that would hold nothing of the store, or of `scope`. */
export async function refuseToEmpty(file: string, { settings }: Session, scope: Scope | undefined) {
  if (!holdsData(file)) return;
  if (!(scope ? await holdsNothing(scope) : isMissing(settings))) return;
  const place = scope ? scopeName(scope.keys) : settings.shownStore;
  throw new Failure("not_found", `There is nothing in ${place}, so ${file} was left as it is.`, {
    advice: ["Check --store and --scope, or remove the file first."],
  });
}
