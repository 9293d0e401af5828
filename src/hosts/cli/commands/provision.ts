import type { SchemaOptions } from "../../../servers.ts";
import type { Cli } from "../cli.ts";
import { wholeNumber } from "../flags.ts";
import { good } from "../terminal/lines.ts";

export function addProvision(cli: Cli): void {
  cli
    .command("provision", {
      summary: "set up a store on a Postgres or Redis server",
      details:
        "No other command creates anything on a server. It is safe to repeat. Keep an address that holds a password in ANNALS_STORE.",
      examples: [
        "annals provision --store postgres://admin@db.internal/memory --grant app",
        "annals provision --store postgres://db.internal/memory --print > annals.sql",
        "annals provision --store redis://localhost",
      ],
    })
    .option("--print", "print the SQL, and connect to nothing")
    .option("--partitions <count>", "split each table into this many, by scope", wholeNumber)
    .option("--grant <role>", "let this role use the store, but not alter it")
    .action(async ({ print, ...layout }: SchemaOptions & { print?: true }) => {
      const { output, flags, io } = cli;
      const { store, shownStore } = (await import("../settings.ts")).settingsOf(flags, io.env);
      const { provision, provisionSql } = await import("../../../servers.ts");
      if (print) {
        const sql = await provisionSql(store, layout);
        return output.result({ sql }, () => sql.trimEnd().split("\n"));
      }
      const result = await provision(store, layout);
      await output.result(result, () => [
        result.created
          ? [good("Set up "), `a store at ${shownStore}.`]
          : `The store at ${shownStore} is up to date.`,
      ]);
      for (const risk of result.risks) output.warn(risk);
    });
}
