import type { Audit, Problem } from "../../../index.ts";
import { Failure } from "../failure.ts";
import { bad, dim, good, hanging, type Line } from "../terminal/lines.ts";
import { count, notes, numeral, scopeName, shortId } from "./words.ts";

const MAX_SHOWN = 20;

const placeOf = ({ scope, stream, seq }: Problem): string =>
  notes(
    scope ? scopeName(scope) : stream && `stream ${shortId(stream)}`,
    seq !== undefined && `event ${seq}`,
  );

export function problemLines(problems: readonly Problem[]): Line[] {
  const lines = problems
    .slice(0, MAX_SHOWN)
    .flatMap((problem): Line[] => [
      [bad(problem.code), `  ${placeOf(problem)}`],
      hanging("  ", problem.message),
    ]);
  const more = problems.length - MAX_SHOWN;
  return more > 0 ? [...lines, dim(`And ${numeral(more)} more, which --json lists.`)] : lines;
}

/** The head of a damaged log is not worth keeping, so it is not shown. */
export const auditLines = ({ ok, events, head, problems }: Audit): Line[] =>
  ok
    ? [[good("Verified "), `${count(events, "event")}. The head is:`], head]
    : problemLines(problems);

export function failureOfAudit(
  problems: readonly Problem[],
  advice: readonly string[] = wayOutOf(problems),
): Failure | undefined {
  const first = problems.find(({ code }) => code !== "projection_altered") ?? problems[0];
  if (!first) return undefined;
  const place = placeOf(first);
  const found = problems.every(({ code }) => code === "diverged")
    ? `${count(problems.length, "scope")} could not be merged`
    : `The audit found ${count(problems.length, "problem")}`;
  const message = `${found}${place && `, starting at ${place}`}.`;
  return new Failure("audit_failed", message, { details: { first }, advice });
}

function wayOutOf(problems: readonly Problem[]): string[] {
  const ways = problems.map(({ code }) => {
    if (code === "projection_altered")
      return 'Run "annals rebuild" to mend the indexes and tables.';
    if (code === "tables_differ")
      return 'Another program changed the tables. Keep its changes with "annals memory adopt --store STORE", or add --discard.';
    if (code === "diverged")
      return 'Nothing is damaged. To see the backup\'s records, run "annals restore BACKUP --store NEW".';
    return ["tail_missing", "stream_missing", "chain_rewritten"].includes(code)
      ? 'If the head is from this store, its log was cut or replaced: run "annals restore BACKUP".'
      : 'A damaged scope takes no writes. Run "annals repair BACKUP", which keeps the original.';
  });
  return [...new Set(ways)];
}
