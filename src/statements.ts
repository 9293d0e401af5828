import type { Correction } from "./domain/commands/revise.ts";
import { checkSize, copyOfMetadata } from "./domain/limits.ts";
import { isoOf } from "./domain/time.ts";
import { defined } from "./domain/values.ts";
import { datesIn } from "./domain/wording/dates.ts";
import { entitiesIn } from "./domain/wording/entities.ts";
import { withoutSecrets } from "./domain/wording/secrets.ts";
import { checked, Text } from "./inputs.ts";
import type { ScopeAccess } from "./scope-access.ts";

/** What a host gives to `remember` or `correct`, with the names and dates that it left to the text. */
export function statementOf<Details extends Omit<Correction, "text">>(
  { host: { limits, runtime }, now }: ScopeAccess,
  given: string,
  details: Details,
): Details & { text: string } {
  const said = checked(Text, given, "text");
  checkSize("The memory", said, limits, "memoryBytes");
  const text = withoutSecrets(said);
  const statement = { ...details, text, metadata: copyOfMetadata(details.metadata, limits) };
  if (!runtime.services.learning.extractor) return statement;

  const {
    as,
    saidAt = isoOf(now),
    occurredAt,
    validFrom,
    validTo,
    entities = entitiesIn(text),
  } = details;
  // A date that an update only mentions must not be taken for when the old memory ended.
  const isDated =
    as === "update" || [occurredAt, validFrom, validTo].some((date) => date !== undefined);
  const { text: _absolute, ...dates } = datesIn(text, { saidAt });
  return { ...statement, entities, ...(!isDated && defined(dates)) };
}
