import type { SqlRow, SqlValue } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { escapeLine } from "../terminal/escape.ts";
import { dim, type Line, widest } from "../terminal/lines.ts";

/** One long text is no reason to push the other rows' columns to the right. */
const MAX_COLUMN_WIDTH = 60;

export function addSql(cli: Cli): void {
  cli
    .command("sql", {
      summary: "run one read-only SQL statement over the store's tables",
      details: "It sees every scope.",
      examples: ['annals sql "SELECT type, count(*) AS n FROM receipts GROUP BY type"'],
    })
    .argument("<query>", "a SELECT statement")
    .argument("[parameters...]", "for $1, $2 and so on: text, or a JSON number, boolean or null")
    .action((query: string, parameters: string[]) =>
      cli.open("read", async ({ annals, settings, output }) => {
        await (await import("../settings.ts")).requireStore(settings);
        const rows = await annals.sql(query, parameters.map(sqlValue));
        await output.result(rows, () => tableLines(rows));
        if (rows.length === 0) output.note("No rows.");
      }),
    );
}

/** Only what would be written back the same is a number, so that an id of digits stays whole. */
function sqlValue(text: string): SqlValue {
  if (text === "true" || text === "false" || text === "null") return JSON.parse(text) as SqlValue;
  return Number.isFinite(Number(text)) && String(Number(text)) === text ? Number(text) : text;
}

function tableLines(rows: readonly SqlRow[]): Line[] {
  const names = Object.keys(rows[0] ?? {});
  if (names.length === 0) return [];
  const cellOf = (value: unknown) =>
    escapeLine(typeof value === "string" ? value : JSON.stringify(value));
  const table = [names, ...rows.map((row) => names.map((name) => cellOf(row[name])))];
  const widths = names.map((_, column) =>
    Math.min(widest(table.map((cells) => cells[column] ?? "")), MAX_COLUMN_WIDTH),
  );
  const [heading = "", ...lines] = table.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
  return [dim(heading), ...lines];
}
