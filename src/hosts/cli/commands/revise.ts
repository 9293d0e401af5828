import { Option } from "commander";
import type { CorrectOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { ABOUT_TIMES, withDetails } from "../flags.ts";
import { memoryId } from "../ids.ts";
import { conflictLines, savedLines } from "../views/memory.ts";
import { shortId } from "../views/words.ts";

type CorrectFlags = CorrectOptions & { readonly entity?: string[] };

export function addRevise(cli: Cli): void {
  addCorrect(cli);
  addConflicts(cli);

  cli
    .command("reinstate", {
      summary: "make a retired memory current again, as a new version",
      examples: ["annals list --status retired", "annals reinstate 3f9a1c2e"],
    })
    .argument("<id>", "a memory's id, or the start of it")
    .action((id: string) =>
      cli.open("change", async ({ scope, output }) => {
        const memory = await scope.reinstate(await memoryId(scope, id));
        await output.result(memory, () => savedLines("Reinstated", memory));
      }),
    );
}

function addCorrect(cli: Cli): void {
  const correct = cli
    .command("correct", {
      summary: "replace a memory that was wrong, or has changed",
      details:
        "The old one stays in its history, and is never recalled as current. A correction keeps " +
        `its labels and dates unless given others; "none" clears a date. ${ABOUT_TIMES}`,
      examples: [
        'annals correct 3f9a1c2e "Allergic to cashews, not peanuts"',
        'annals correct 3f9a1c2e "Lives in Tromsø" --as update --valid-from 2026-03',
        'annals correct 3f9a1c2e "Still works at Norrvik" --valid-to none',
      ],
    })
    .argument("<id>", "a memory's id, or the start of it")
    .argument("<text>", "what is true")
    .addOption(
      new Option("--as <how>", "it was wrong, or it was true and then changed")
        .choices(["correction", "update"])
        .default("correction"),
    );
  withDetails(correct).action((given: string, text: string, { entity, ...flags }: CorrectFlags) =>
    cli.open("change", async ({ scope, output }) => {
      const id = await memoryId(scope, given);
      const memory = await scope.correct(id, text, {
        ...flags,
        entities: entity,
        occurredAt: clearable(flags.occurredAt),
        validFrom: clearable(flags.validFrom),
        validTo: clearable(flags.validTo),
      });
      const heading = `${flags.as === "update" ? "Updated" : "Corrected"} ${shortId(id)} to`;
      await output.result(memory, () => savedLines(heading, memory));
    }),
  );
}

const clearable = (time: string | null | undefined) => (time === "none" ? null : time);

function addConflicts(cli: Cli): void {
  cli
    .command("conflicts", {
      summary: "list memories that contradict each other",
      examples: ["annals conflicts"],
    })
    .action(() =>
      cli.open("read", async ({ scope, output }) => {
        const conflicts = await scope.conflicts();
        await output.result(conflicts, () =>
          conflicts.flatMap((sides) => ["", ...conflictLines(sides)]).slice(1),
        );
        output.note(
          conflicts.length > 0 ? 'Settle one with "annals resolve KEEP OVER".' : "No conflicts.",
        );
      }),
    );

  cli
    .command("resolve", {
      summary: "settle a conflict in favour of one side",
      details: "Both sides are retired, and a new version of the kept one takes their place.",
      examples: ["annals resolve 3f9a1c2e 81d07b44"],
    })
    .argument("<keep>", "the id of the memory that is right")
    .argument("<over>", "the id of the one that is wrong")
    .action((keep: string, over: string) =>
      cli.open("change", async ({ scope, output }) => {
        const memory = await scope.resolve(
          await memoryId(scope, keep),
          await memoryId(scope, over),
        );
        await output.result(memory, () => savedLines("Resolved in favour of", memory));
      }),
    );
}
