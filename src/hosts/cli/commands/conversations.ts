import type { Conversation, ConversationInfo } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { misuse } from "../failure.ts";
import { findConversation } from "../ids.ts";
import { type PagingFlags, printPage, withPaging } from "../paging.ts";
import { accent, bold, dim, hanging, type Line } from "../terminal/lines.ts";
import { entryLines } from "../views/entries.ts";
import { count, dayOf, notes, scopeName, shortId } from "../views/words.ts";

const UNTITLED = "Untitled";

export function addConversations(cli: Cli): void {
  withPaging(
    cli.command("conversations", {
      summary: "list conversations, or show the messages of one",
      examples: ["annals conversations --limit 10", "annals conversations 7c1e52b0"],
    }),
  )
    .argument("[id]", "a conversation's id, or the start of it")
    .action((id: string | undefined, flags: PagingFlags) => {
      if (id !== undefined && Object.keys(flags).length > 0) {
        throw misuse("--limit, --cursor and --all are for the list. A conversation comes whole.");
      }
      return cli.open("read", async ({ scope, output }) => {
        if (id === undefined) {
          return printPage(output, flags, {
            fetch: (paging) => scope.conversations(paging),
            view: listLines,
            whenEmpty: `No conversations found in ${scopeName(scope.keys)}.`,
          });
        }
        const conversation = await findConversation(scope, id);
        return output.result(conversation, () => transcriptLines(conversation));
      });
    });

  cli
    .command("summarise", {
      summary: "summarise a conversation as it stands now",
      details: "That also happens by itself, as it grows.",
      examples: ["annals summarise 7c1e52b0"],
    })
    .argument("<conversation>", "a conversation's id, or the start of it")
    .action((given: string) =>
      cli.open("change", async ({ scope, output, follow, finish }) => {
        const { id } = await findConversation(scope, given);
        // First, so that the pending jobs do not summarise it a second time.
        await finish();
        const summary = await follow(scope.summarise(id));
        await output.result(summary, () => (summary ? [hanging("", summary)] : []));
        if (!summary) output.note("It holds nothing that can be summarised.");
      }),
    );
}

const listLines = (conversations: readonly ConversationInfo[]): Line[] =>
  entryLines(
    conversations.map(({ id, title, startedAt, messageCount, summary }) => ({
      label: shortId(id),
      text: title ?? dim(UNTITLED),
      details: summary ? [summary] : [],
      notes: notes(dayOf(startedAt), count(messageCount, "message")),
    })),
  );

const transcriptLines = ({ id, title, summary, messages }: Conversation): Line[] => [
  bold(title ?? UNTITLED),
  dim(notes(id, count(messages.length, "message"))),
  ...(summary ? [hanging(dim("Summary  "), summary)] : []),
  ...messages.flatMap(({ role, author, at, content, attachments = [], ...message }): Line[] => [
    "",
    [accent(shortId(message.id)), "  ", bold(author ?? role), "  ", dim(at)],
    ...(content ? [hanging("  ", content)] : []),
    ...attachments.map(({ name }) => dim(`  Attached: ${name}`)),
  ]),
];
