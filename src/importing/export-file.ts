import { type Sealed, unseal } from "../domain/codec.ts";
import type { Arrival } from "../domain/commands/merge.ts";
import { messageOf } from "../domain/errors.ts";
import { isKnown } from "../domain/events.ts";
import { ExportChecksum } from "../domain/export-checksum.ts";
import { canonicalJson } from "../domain/keys.ts";
import type { ImportedEvent, ImportProblem } from "../domain/ports/importer.ts";

/**
 * Verifies one Annals export as it is read. All that comes before its checksum is released together
 * or not at all; the messages after it are released one by one.
 */
export class ExportFile {
  readonly name: string;
  readonly #problems: ImportProblem[];
  readonly #checksum = new ExportChecksum();
  #stage: "memories" | "messages" | "abandoned" = "memories";
  #held: Arrival[] = [];
  #line = 0;

  constructor(name: string, problems: ImportProblem[]) {
    this.name = name;
    this.#problems = problems;
  }

  /** Two files may have one name. */
  continuesWith({ file, line }: ImportedEvent): boolean {
    return file === this.name && line > this.#line;
  }

  /** The events that are now safe to merge, in one commit. */
  take({ line, envelope, body }: ImportedEvent): Arrival[] {
    this.#line = line;
    if (this.#stage === "abandoned") return [];
    const sealed = {
      envelope: canonicalJson(envelope),
      body: body == null ? null : canonicalJson(body),
    };
    try {
      return ExportChecksum.isOne(envelope) ? this.#release(sealed) : this.#verify(sealed);
    } catch (cause) {
      const reason = messageOf(cause).replaceAll(/\s+/g, " ");
      const message = `Line ${line} of ${this.name} cannot be used: ${reason}.`;
      this.report({ code: "damaged", file: this.name, message });
      return [];
    }
  }

  report(problem: ImportProblem): void {
    if (this.#stage !== "memories") return void this.#problems.push(problem);
    this.#stage = "abandoned";
    this.#held = [];
    const consequence = "None of it was imported, because a correction may be missing.";
    this.#problems.push({ ...problem, message: `${problem.message} ${consequence}` });
  }

  end(): void {
    if (this.#stage !== "memories") return;
    this.report({ code: "damaged", file: this.name, message: `${this.name} has no checksum.` });
  }

  #release({ envelope }: Sealed): Arrival[] {
    if (envelope !== this.#checksum.line.envelope) {
      throw new Error("it is a checksum, and the lines before it have been changed");
    }
    this.#stage = "messages";
    return this.#held.splice(0);
  }

  #verify(sealed: Sealed): Arrival[] {
    const event = unseal(sealed, 0);
    if (!isKnown(event)) throw new Error("it comes from a newer Annals");
    const isMessage = event.type === "message.observed";
    if (isMessage !== (this.#stage === "messages")) {
      throw new Error(`it belongs ${isMessage ? "after" : "before"} the checksum`);
    }
    if (isMessage) return [{ sealed, event }];
    this.#checksum.add(sealed);
    this.#held.push({ sealed, event });
    return [];
  }
}
