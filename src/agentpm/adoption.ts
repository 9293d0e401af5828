import { adoptAll } from "../actors/records/adopt.ts";
import { Annals } from "../annals.ts";
import { AnnalsError, rethrow } from "../domain/errors.ts";
import type { Adopted } from "../domain/records/adoption-report.ts";
import { isPlainObject } from "../domain/values.ts";

export type { Adopted };

/**
 * Records in the log what other programs changed in AgentPM's tables, deletions included. With
 * `discard`, puts the tables back as the log has them instead.
 *
 * @example
 * const { added, changed, deleted, problems } = await adoptRecords(annals);
 */
export async function adoptRecords(
  annals: Annals,
  options: { discard?: boolean | undefined } = {},
): Promise<Adopted> {
  const isOption = ([name, value]: [string, unknown]) =>
    name === "discard" && typeof (value ?? false) === "boolean";
  if (!isPlainObject(options) || !Object.entries(options).every(isOption))
    throw new AnnalsError(
      "invalid_input",
      "The only option of adoptRecords is discard, a boolean.",
    );
  return adoptAll(Annals.hostOf(annals).runtime, options.discard ? "discard" : "adopt").catch(
    rethrow,
  );
}
