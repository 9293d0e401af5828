import { type Command, deciding } from "../actors/transaction.ts";
import { importMemory } from "../domain/commands/import-memory.ts";
import { type Arrival, merge } from "../domain/commands/merge.ts";
import { observe } from "../domain/commands/observe.ts";
import { searchableText } from "../domain/conversation.ts";
import { AnnalsError } from "../domain/errors.ts";
import { checkMetadata, checkSize, type Limits } from "../domain/limits.ts";
import type { ImportedConversation, ImportedMemory } from "../domain/ports/importer.ts";
import { quoted } from "../domain/text.ts";
import { defined, unique } from "../domain/values.ts";
import { entitiesIn } from "../domain/wording/entities.ts";
import { withoutSecrets } from "../domain/wording/secrets.ts";
import type { ImportReport } from "./report.ts";

export type Submit = <Reply>(
  command: Command<Reply>,
  options?: { scrubs: boolean },
) => Promise<Reply>;

/** This much is written in one commit: enough to share its cost, and little enough to hold. */
const FULL = { items: 512, length: 2 ** 20 };

const COUNTS = ["conversations", "messages", "memories", "unchanged", "forgotten"] as const;

/** What has been read and not yet written. Writing it is durable, and is entered in the report. */
export class Batch {
  readonly #report: ImportReport;
  readonly #submit: Submit;
  readonly #limits: Limits;
  readonly #revives: boolean;
  readonly #writes: (() => Promise<void>)[] = [];
  readonly #arrivals: Arrival[] = [];
  #size = { items: 0, length: 0 };
  #hasRefusedRevival = false;

  constructor(report: ImportReport, submit: Submit, limits: Limits, revives: boolean) {
    this.#report = report;
    this.#submit = submit;
    this.#limits = limits;
    this.#revives = revives;
  }

  get isFull(): boolean {
    return this.#size.items >= FULL.items || this.#size.length >= FULL.length;
  }

  addConversation(conversation: ImportedConversation): void {
    const { id, title, learn, offBranchMessages, messages: all } = conversation;
    this.#report.offBranch += offBranchMessages;
    if (all.length === 0) {
      this.#report.empty++;
      return;
    }
    const messages = all.filter((message) =>
      this.#admits(
        `Message ${quoted(message.id)} of ${quoted(title ?? id)}`,
        searchableText(message),
        "messageBytes",
      ),
    );
    const provenance = { origin: "import", reviveForgotten: this.#revives } as const;
    this.#writes.push(async () => {
      const observed = await this.#submit(
        deciding(observe({ conversation: id, title, messages, learn }, provenance)),
      );
      this.#report.conversations += Number(observed.isNewConversation);
      this.#report.messages += observed.added;
      this.#report.unchanged += observed.unchanged - observed.forgotten;
      this.#report.forgotten += observed.forgotten;
    });
  }

  addMemory(memory: ImportedMemory): void {
    const name = `memory ${quoted(memory.text, 40)}`;
    if (!this.#admits(`The ${name}`, memory.text, "memoryBytes")) return;
    const text = withoutSecrets(memory.text);
    const entities = unique([...(memory.entities ?? []), ...entitiesIn(text)]);
    const metadata = this.#metadataOf(memory, name);
    const decider = importMemory(defined({ ...memory, text, entities, metadata }), this.#revives);
    this.#writes.push(async () => {
      const outcome = await this.#submit(deciding(decider));
      this.#report[outcome === "added" ? "memories" : outcome]++;
    });
  }

  /** Events that are added together are committed together. */
  addEvents(arrivals: readonly Arrival[]): void {
    for (const arrival of arrivals) {
      this.#arrivals.push(arrival);
      this.#count(arrival.sealed.body ?? "");
    }
  }

  async write(): Promise<void> {
    const writes = this.#writes.splice(0).map((write) => write());
    if (this.#arrivals.length > 0) writes.push(this.#merge(this.#arrivals.splice(0)));
    this.#size = { items: 0, length: 0 };
    // All settle first, so that the report is true even when one fails.
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }

  async #merge(arrivals: readonly Arrival[]): Promise<void> {
    const command = deciding(merge(arrivals, { erasuresCameFirst: true }));
    const merged = await this.#submit(command, { scrubs: true }).catch((error: unknown) => {
      if (!(error instanceof AnnalsError) || error.code !== "file_damaged") throw error;
      const message = `${error.message} It was left out, with the ${arrivals.length - 1} events around it.`;
      this.#report.problems.push({ code: "damaged", message });
    });
    if (!merged) return;
    for (const name of COUNTS) this.#report[name] += merged[name];
    this.#report.erased.memories += merged.erased.memories;
    this.#report.erased.messages += merged.erased.messages;
    if (!this.#revives || merged.forgotten === 0 || this.#hasRefusedRevival) return;
    this.#hasRefusedRevival = true;
    this.#report.problems.push({
      code: "invalid_item",
      message:
        "An Annals export never brings back what this scope forgot, even when asked to. " +
        "Import it into another scope to read it.",
    });
  }

  #metadataOf({ metadata }: ImportedMemory, name: string): ImportedMemory["metadata"] {
    try {
      checkMetadata(metadata, this.#limits);
      return metadata;
    } catch (error) {
      if (!(error instanceof AnnalsError)) throw error;
      const message = `The ${name} was taken without its metadata. ${error.message}`;
      this.#report.problems.push({ code: "too_large", message });
      return undefined;
    }
  }

  #admits(what: string, text: string, limit: keyof Limits): boolean {
    try {
      checkSize(what, text, this.#limits, limit);
    } catch (error) {
      if (!(error instanceof AnnalsError)) throw error;
      this.#report.problems.push({ code: "too_large", message: error.message });
      return false;
    }
    this.#count(text);
    return true;
  }

  #count(text: string): void {
    this.#size.items++;
    this.#size.length += text.length;
  }
}
