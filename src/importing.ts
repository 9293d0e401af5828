import { type Command, deciding } from "./actors/transaction.ts";
import { unseal } from "./domain/codec.ts";
import type { Forgotten } from "./domain/commands/forget.ts";
import { type Arrival, merge } from "./domain/commands/merge.ts";
import { observe } from "./domain/commands/observe.ts";
import { importMemory } from "./domain/commands/remember.ts";
import { searchableText } from "./domain/conversation.ts";
import { AnnalsError, closed, messageOf, toAnnalsError } from "./domain/errors.ts";
import { isKnown } from "./domain/events.ts";
import { canonicalJson } from "./domain/keys.ts";
import { checkSize, type Limits } from "./domain/limits.ts";
import type {
  ImportedConversation,
  ImportedEvent,
  ImportedMemory,
} from "./domain/ports/importer.ts";
import type { Importer, ImportItem, ImportProblem, ImportSource } from "./domain/ports/importer.ts";
import { quoted } from "./domain/text.ts";
import { defined } from "./domain/values.ts";
import type { ImportOptions } from "./options.ts";

export interface ImportReport {
  /** What was added. */
  conversations: number;
  messages: number;
  memories: number;
  /** Messages and memories that were there already. */
  unchanged: number;
  /** Messages and memories left out because they had been forgotten. */
  forgotten: number;
  /** Conversations with no text. */
  empty: number;
  /** Messages on branches that were edited or retried away. */
  offBranch: number;
  /** What an Annals export had forgotten, and this scope still held. */
  erased: Forgotten;
  /** Files and categories that are not imported. */
  skipped: string[];
  problems: ImportProblem[];
}

export interface ImportProgress {
  readonly bytes: number;
  /** Unknown for a stream. */
  readonly totalBytes?: number;
  readonly conversations: number;
  readonly messages: number;
  readonly memories: number;
}

type Submit = <Reply>(command: Command<Reply>, options?: { scrubs: boolean }) => Promise<Reply>;

/** This much is written in one commit: enough to share its cost, and little enough to hold. */
const BATCH = { items: 512, length: 2 ** 20 };

interface Importing {
  readonly importer: Importer;
  readonly limits: Limits;
  readonly closing: AbortSignal;
  readonly breathe: () => Promise<void>;
  readonly submit: Submit;
}

export async function runImport(
  sources: readonly ImportSource[],
  { onProgress, signal: cancelling, reviveForgotten = false }: ImportOptions,
  { importer, limits, closing, breathe, submit }: Importing,
): Promise<ImportReport> {
  const signal = cancelling ? AbortSignal.any([cancelling, closing]) : closing;
  const batches = new Batches(submit, limits, reviveForgotten);
  let read: Pick<ImportProgress, "bytes" | "totalBytes"> = { bytes: 0 };
  const tell = () => {
    const { conversations, messages, memories } = batches.report;
    onProgress?.({ ...read, conversations, messages, memories });
  };
  const onBytes = (bytes: number, totalBytes?: number) => {
    read = defined({ bytes, totalBytes });
  };

  try {
    tell();
    for await (const item of importer(sources, {
      signal,
      onBytes,
      maxUnpackedBytes: limits.importBytes,
    })) {
      if (!(await batches.take(item))) continue;
      tell();
      await breathe();
    }
    await batches.flush();
    tell();
    return batches.report;
  } catch (cause) {
    const { code, message, details } = closing.aborted ? closed() : toAnnalsError(cause);
    throw new AnnalsError(code, message, {
      cause,
      details: { ...details, report: batches.report },
    });
  }
}

/** Writes what an importer reads, in batches that are each durable, and accounts for all of it. */
class Batches {
  readonly report: ImportReport = {
    conversations: 0,
    messages: 0,
    memories: 0,
    unchanged: 0,
    forgotten: 0,
    empty: 0,
    offBranch: 0,
    erased: { memories: 0, messages: 0 },
    skipped: [],
    problems: [],
  };
  readonly #submit: Submit;
  readonly #limits: Limits;
  readonly #revives: boolean;
  #writes: (() => Promise<void>)[] = [];
  #size = { items: 0, length: 0 };
  /** Events of an Annals export. `isWhole` while they must land together or not at all. */
  #arrivals: { file: string; isWhole: boolean; events: Arrival[] } | undefined;
  readonly #filesAtMessages = new Set<string>();
  readonly #abandonedFiles = new Set<string>();

  constructor(submit: Submit, limits: Limits, revives: boolean) {
    this.#submit = submit;
    this.#limits = limits;
    this.#revives = revives;
  }

  /** Resolves to whether a batch was written. */
  async take(item: ImportItem): Promise<boolean> {
    if (item.type === "conversation") this.#takeConversation(item);
    else if (item.type === "memory") this.#takeMemory(item);
    else if (item.type === "event") this.#takeEvent(item);
    else if (item.type === "skipped") this.report.skipped.push(item.name);
    else this.#takeProblem(item);

    const isFull = this.#size.items >= BATCH.items || this.#size.length >= BATCH.length;
    if (!isFull || this.#arrivals?.isWhole) return false;
    await this.flush();
    return true;
  }

  async flush(): Promise<void> {
    this.#queueArrivals();
    const writes = this.#writes.map((write) => write());
    [this.#writes, this.#size] = [[], { items: 0, length: 0 }];
    // All settle first, so that the report is true even when one fails.
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }

  #takeConversation({ id, title, offBranchMessages, ...conversation }: ImportedConversation): void {
    this.report.offBranch += offBranchMessages;
    if (conversation.messages.length === 0) {
      this.report.empty++;
      return;
    }
    const messages = conversation.messages.filter((message) =>
      this.#admits(
        `Message ${quoted(message.id)} of ${quoted(title ?? id)}`,
        searchableText(message),
        "messageBytes",
      ),
    );
    const provenance = { origin: "import", reviveForgotten: this.#revives } as const;
    this.#writes.push(async () => {
      const observed = await this.#submit(
        deciding(observe({ conversation: id, title, messages }, provenance)),
      );
      this.report.conversations += Number(observed.isNewConversation);
      this.report.messages += observed.added;
      this.report.unchanged += observed.unchanged - observed.forgotten;
      this.report.forgotten += observed.forgotten;
    });
  }

  #takeMemory(memory: ImportedMemory): void {
    if (!this.#admits(`The memory ${quoted(memory.text, 40)}`, memory.text, "memoryBytes")) return;
    this.#writes.push(async () => {
      const outcome = await this.#submit(deciding(importMemory(memory, this.#revives)));
      this.report[outcome === "added" ? "memories" : outcome]++;
    });
  }

  #takeEvent({ file, line, envelope, body }: ImportedEvent): void {
    if (this.#abandonedFiles.has(file)) return;
    if (this.#arrivals?.file !== file) this.#queueArrivals();
    const sealed = {
      envelope: canonicalJson(envelope),
      body: body == null ? null : canonicalJson(body),
    };
    let arrival: Arrival;
    try {
      arrival = { sealed, event: unseal(sealed, 0) };
      if (!isKnown(arrival.event)) throw new Error("it comes from a newer Annals");
    } catch (cause) {
      const reason = messageOf(cause).replaceAll(/\s+/g, " ");
      this.#arrivals ??= { file, isWhole: !this.#filesAtMessages.has(file), events: [] };
      this.#takeProblem({
        code: "damaged",
        file,
        message: `Line ${line} of ${file} cannot be used: ${reason}.`,
      });
      return;
    }
    if (arrival.event.type === "scope.named") return;

    const isWhole = arrival.event.type !== "message.observed";
    if (!isWhole) this.#filesAtMessages.add(file);
    if (this.#arrivals?.isWhole !== isWhole) this.#queueArrivals();
    (this.#arrivals ??= { file, isWhole, events: [] }).events.push(arrival);
    this.#size.items++;
    this.#size.length += sealed.body?.length ?? 0;
  }

  #takeProblem({ code, message, file }: ImportProblem): void {
    // Some of an export's memories, without the corrections that follow, would pass for current.
    if (file === undefined || this.#arrivals?.file !== file || !this.#arrivals.isWhole) {
      this.report.problems.push(defined({ code, message, file }));
      return;
    }
    this.#arrivals = undefined;
    this.#abandonedFiles.add(file);
    const consequence = "None of its memories was imported, because a correction may be missing.";
    this.report.problems.push({ code, message: `${message} ${consequence}`, file });
  }

  #queueArrivals(): void {
    const { events = [] } = this.#arrivals ?? {};
    this.#arrivals = undefined;
    if (events.length === 0) return;
    this.#writes.push(async () => {
      const { erased, ...counts } = await this.#submit(deciding(merge(events)), { scrubs: true });
      for (const name of [
        "conversations",
        "messages",
        "memories",
        "unchanged",
        "forgotten",
      ] as const) {
        this.report[name] += counts[name];
      }
      this.report.erased.memories += erased.memories;
      this.report.erased.messages += erased.messages;
    });
  }

  #admits(what: string, text: string, limit: keyof Limits): boolean {
    try {
      checkSize(what, text, this.#limits, limit);
    } catch (error) {
      if (!(error instanceof AnnalsError)) throw error;
      this.report.problems.push({ code: "too_large", message: error.message });
      return false;
    }
    this.#size.items++;
    this.#size.length += text.length;
    return true;
  }
}
