import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Forgotten, Scope, ScopeKeys } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { isAnnalsError, misuse } from "../failure.ts";
import { pairs } from "../flags.ts";
import { findConversation, memoryId, messageId, orIfNotFound } from "../ids.ts";
import { allItems } from "../paging.ts";
import { isRecordScope, listRecordScopes } from "../record-scopes.ts";
import type { Session } from "../session.ts";
import { warnOfMissingStore } from "../slips.ts";
import { confirm } from "../terminal/confirm.ts";
import { good } from "../terminal/lines.ts";
import { count, scopeName, tally } from "../views/words.ts";

interface Flags {
  readonly sources?: boolean;
  readonly message?: string;
  readonly conversation?: string;
  readonly screens?: boolean;
  readonly all?: boolean;
  readonly scopes?: ScopeKeys;
  readonly yes?: boolean;
}

export function addForget(cli: Cli): void {
  cli
    .command("forget", {
      summary: "erase a memory, message, conversation or scope for good",
      details:
        "A memory goes with its earlier versions, and a message with the memories that came " +
        "from it. --all and --scopes ask first, or need --yes where they cannot ask.",
      examples: [
        "annals forget 3f9a1c2e --sources",
        "annals forget --conversation 7c1e52b0 --message 0b6f3d19",
        "annals forget --conversation 7c1e52b0",
        "annals forget --screens",
        "annals forget --all --scope user=ana",
        "annals forget --scopes project=atlas --yes",
        "annals forget --scopes user=ana --store .agentpm-state",
      ],
    })
    .argument("[id]", "a memory's id, or the start of it")
    .option("--sources", "also erase the messages that the memory came from")
    .option("--conversation <id>", "erase this conversation")
    .option("--message <id>", "erase only this message of the conversation")
    .option("--screens", "erase every note of what was on screen")
    .option("--all", "erase everything in the scope")
    .option(
      "--scopes <key=value>",
      "erase every scope that has these keys, records too; repeatable",
      pairs,
    )
    .option("-y, --yes", "do not ask")
    .action((id: string | undefined, flags: Flags) => {
      checkTarget(id, flags);
      if (flags.scopes && cli.flags.scope)
        throw misuse("--scopes takes no --scope. Give each key to --scopes.");
      return cli.open("change", async (session) => {
        if (flags.all || flags.scopes) warnOfMissingStore(session);
        if (flags.screens) return forgetScreens(session);
        const records = await recordsInReach(session, flags);
        const forgotten = await forget(cli, session, id, flags, records);
        if (flags.scopes || (flags.all && isRecordScope(session.scope.keys)))
          warnOfProviderStore(session);
        const parts = [forgotten.memories + forgotten.messages > 0 && tally(forgotten), records];
        const what = parts.filter(Boolean).join(", and ");
        return session.output.result(forgotten, () => [
          what ? [good("Forgot "), `${what}.`] : "There was nothing left to forget.",
        ]);
      });
    });
}

function checkTarget(id: string | undefined, flags: Flags): void {
  const { sources, message, conversation, screens, all, scopes } = flags;
  if (message !== undefined && conversation === undefined) {
    throw misuse("--message needs --conversation, to say which conversation holds it.");
  }
  if (
    [id, conversation, screens, all, scopes].filter((target) => target !== undefined).length !== 1
  ) {
    throw misuse("Give one of: a memory's id, --conversation, --screens, --all or --scopes.");
  }
  if (sources && id === undefined) throw misuse("--sources goes with a memory's id.");
}

/** A count is only for show, so another scope's damage must not keep the rest from being erased. */
function ifDamaged(error: unknown): undefined {
  if (!isAnnalsError(error) || error.code !== "store_damaged") throw error;
}

/** In words, because the library counts only memories and messages. */
async function recordsInReach({ annals, scope }: Session, { scopes: match, all }: Flags) {
  if (match) {
    const { length } = (await listRecordScopes(annals, match).catch(ifDamaged)) ?? [];
    return length > 0 ? `the records in ${count(length, "package scope")}` : undefined;
  }
  if (!all || !isRecordScope(scope.keys)) return undefined;
  const { records = [] } = await scope.replay();
  return records.length > 0 ? count(records.length, "record") : undefined;
}

/** `annals provider memory` keeps its own store inside a workspace's state folder, unless told otherwise. */
function warnOfProviderStore({ settings: { store, storeFile }, output }: Session): void {
  const nested = join(store, "annals");
  if (storeFile === undefined || !existsSync(join(nested, basename(storeFile)))) return;
  output.warn(
    `A provider's store was not reached. To erase there too, repeat this with --store ${nested}`,
  );
}

async function forget(
  { io }: Cli,
  { annals, scope }: Session,
  id: string | undefined,
  { sources, conversation, message, scopes: match, yes }: Flags,
  records: string | undefined,
): Promise<Forgotten> {
  if (id !== undefined) return scope.forget(await memoryId(scope, id), { sources });
  if (conversation !== undefined) return forgetSaid(scope, conversation, message);

  if (match) {
    if (!yes) {
      const listed = await allItems((paging) => annals.scopes({ ...paging, match })).catch(
        ifDamaged,
      );
      const scopes = listed
        ? count(listed.filter((keys) => !isRecordScope(keys)).length, "scope")
        : "every scope";
      const reach = `${scopes} with ${scopeName(match)}${records ? `, and ${records}` : ""}`;
      await confirm(io, `This erases everything in ${reach}, for good.`);
    }
    return annals.forgetScopes(match);
  }
  const held = records ?? count((await scope.coverage()).lexical.total, "item");
  const reach = `${scopeName(scope.keys)} (${held})`;
  if (!yes) await confirm(io, `This erases everything in ${reach}, for good.`);
  return scope.forgetAll();
}

async function forgetScreens({ scope, output }: Session): Promise<void> {
  await scope.forgetScreens();
  await output.result(undefined, () => [[good("Forgot "), "what was on screen."]]);
}

/** Exact ids are tried first: forgetting "chat-1" a second time must not reach "chat-10". */
function forgetSaid(scope: Scope, conversation: string, message: string | undefined) {
  const forgetIn = (id: string) =>
    message === undefined ? scope.forgetConversation(id) : scope.forgetMessage(id, message);

  return orIfNotFound(forgetIn(conversation), async () => {
    const found = await findConversation(scope, conversation);
    if (message === undefined) return forgetIn(found.id);
    return orIfNotFound(forgetIn(found.id), async () =>
      scope.forgetMessage(found.id, await messageId(found, message)),
    );
  });
}
