import { Option } from "commander";
import type { MessageInput, Observed, ObserveInput } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { misuse } from "../failure.ts";
import { readJson } from "../files/read-json.ts";
import { metadata } from "../flags.ts";
import type { Io } from "../io.ts";
import { accent, dim, good, type Line } from "../terminal/lines.ts";
import { outcomeLines } from "../views/outcome.ts";
import { count, numeral, shortId } from "../views/words.ts";
import { failureIn } from "./outcome.ts";

type Flags = Partial<Omit<ObserveInput, "messages"> & Omit<MessageInput, "content">> & {
  readonly file?: string;
};

export function addObserve(cli: Cli): void {
  cli
    .command("observe", {
      summary: "keep the messages of a chat, and learn from them",
      details:
        "Give one message, or JSON in a file or on standard input: " +
        '{ "conversation", "messages": [{ "role", "content" }] }, or just the list of messages. ' +
        "Sending a transcript again adds only what is new. Prints what came of the messages, " +
        "and exits with 1 if a job failed.",
      examples: [
        'annals observe --conversation c1 "I moved to Bergen in May."',
        'annals observe --conversation c1 --role assistant --id m2 "How do you like it?"',
        "annals observe --file chat.json",
        "annals observe --conversation c2 < messages.json",
      ],
    })
    .argument("[message]", "the text of one message")
    .option("--file <file>", "read JSON from this file")
    .option("--conversation <id>", "the conversation's whole id; a new one starts it")
    .option("--title <title>", "the conversation's title")
    .addOption(
      new Option("--role <role>", "who is speaking; the default is user").choices([
        "user",
        "assistant",
        "system",
        "tool",
      ]),
    )
    .option("--author <name>", "the speaker's name")
    .option("--id <id>", "the message's id; the same id with new text is an edit")
    .option("--at <time>", "when it was said, in ISO 8601 (default: now)")
    .option("--time-zone <zone>", "the speaker's time zone, such as Europe/Oslo")
    .option("--metadata <key=value>", "a label, or a JSON object of them; repeatable", metadata)
    .option("--no-learn", "keep the messages, and learn nothing from them")
    .action(async (text: string | undefined, flags: Flags) => {
      const input = await inputOf(text, flags, cli.io);
      await cli.open("create", async ({ scope, settings, output, follow }) => {
        const observed = await scope.observe(input);
        await output.result(observed, () => [observedLine(observed)]);
        if (!settings.wait) return undefined;

        const { conversation } = input;
        const outcome = await follow(scope.outcome(observed.messageIds, { conversation }));
        await output.sequel(outcomeLines(outcome));
        return failureIn(outcome);
      });
    });
}

async function inputOf(text: string | undefined, flags: Flags, io: Io): Promise<ObserveInput> {
  const { file, role, author, id, at, learn, ...conversation } = flags;
  let given: object;
  if (text !== undefined && text !== "-") {
    if (file !== undefined) throw misuse("Give a message or --file, not both.");
    given = { messages: [{ role: role ?? "user", content: text, author, id, at }] };
  } else if ((text ?? file) === undefined && io.stdin.isTTY) {
    throw misuse("Give a message, or JSON with --file or on standard input.");
  } else if ((role ?? author ?? id ?? at) !== undefined) {
    throw misuse("--role, --author, --id and --at go with a message that is given as an argument.");
  } else given = observationIn(await readJson(file ?? "-", io));

  // `learn` is true unless refused, and that default must not overrule a refusal in the JSON.
  const input = { ...given, ...conversation, ...(!learn && { learn }) };
  if (input.conversation === undefined) throw misuse("Name the conversation with --conversation.");
  // The engine checks the rest of its shape.
  return input as ObserveInput;
}

function observationIn(json: unknown): object {
  if (Array.isArray(json)) return { messages: json };
  if (typeof json === "object" && json !== null && "messages" in json) return json;
  throw misuse('The JSON should be a list of messages, or an object that has "messages".');
}

function observedLine({ messageIds, added, unchanged }: Observed): Line {
  const [only] = messageIds;
  if (only !== undefined && messageIds.length === 1) {
    return [added > 0 ? good("Added message ") : "Already seen: message ", accent(shortId(only))];
  }
  const known = unchanged > 0 ? ` ${numeral(unchanged)} had been seen already.` : "";
  return [good("Added "), `${count(added, "message")}.`, dim(known)];
}
