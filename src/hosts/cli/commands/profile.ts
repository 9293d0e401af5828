import type { Entity, Profile } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import type { Line } from "../terminal/lines.ts";
import { entryLines } from "../views/entries.ts";
import { unfinishedOf } from "../views/jobs.ts";
import { numeral, scopeName, shortId } from "../views/words.ts";

export function addProfile(cli: Cli): void {
  cli
    .command("profile", {
      summary: "show the short account of the user that context gives",
      details: "Each line has the id of the memory that it rests on: correct or forget that.",
      examples: ["annals profile", "annals profile --refresh"],
    })
    .option("--refresh", "choose its lines afresh first")
    .action(({ refresh = false }: { refresh?: boolean }) =>
      cli.open(refresh ? "change" : "read", async ({ scope, output, follow, finish }) => {
        // What is yet to be learned may belong in it.
        if (refresh) await finish();
        const profile = await (refresh ? follow(scope.profile({ refresh })) : scope.profile());
        await output.result(profile, () => profileLines(profile));
        if (profile.lines.length === 0) output.note(`No profile yet in ${scopeName(scope.keys)}.`);
        if (!refresh) output.warn(unfinishedOf(await scope.jobs()));
      }),
    );

  cli
    .command("entities", {
      summary: "list the people and things that memories mention",
      details: "Each has the number of current memories that mention it.",
      examples: ["annals entities", "annals list --entity Norrvik"],
    })
    .action(() =>
      cli.open("read", async ({ scope, output }) => {
        const entities = await scope.entities();
        await output.result(entities, () => entityLines(entities));
        if (entities.length === 0) output.note(`No entities found in ${scopeName(scope.keys)}.`);
      }),
    );
}

const profileLines = ({ lines }: Profile): Line[] =>
  entryLines(
    lines.map(({ text, memories }) => {
      const [first = "", ...others] = memories.map(shortId);
      return { label: first, text, notes: others.length > 0 ? `with ${others.join(", ")}` : "" };
    }),
  );

const entityLines = (entities: readonly Entity[]): Line[] =>
  entryLines(entities.map(({ name, memories }) => ({ label: numeral(memories), text: name })));
