import type { ImportItem } from "../../../domain/ports/importer.ts";
import type { Format, OwnedItem } from "../format.ts";
import { type JsonObject, objectsIn, textOf } from "../json/values.ts";
import { skipped } from "../problems.ts";
import { accountOf } from "./account.ts";
import { readConversation } from "./conversation.ts";
import { isMemoryRecord, Memories } from "./memory.ts";
import { type Category, Parts, segmentsOf, stemOf } from "./parts.ts";

/** Every layout of a Claude export is the same few kinds of record, packed differently. */
export class ClaudeExport implements Format {
  readonly description = "a Claude export";
  found = false;
  readonly #memories = new Memories();
  readonly #parts = new Parts();
  readonly #accountFiles = new Set<string>();
  readonly #accountNames = new Map<string, string>();

  claimRecord(record: JsonObject, file: string): readonly OwnedItem[] | undefined {
    if ("chat_messages" in record) {
      this.#met("conversations");
      const owner = accountOf(record);
      return readConversation(record, file).map((item) => ({ ...item, owner }));
    }
    if (isMemoryRecord(record)) {
      this.#met("memories");
      return this.#memories.add(record, file);
    }
    if (isProject(record)) {
      this.#met("projects");
      return this.#readProject(record, file);
    }
    if (isManifest(record)) {
      this.found = true;
      this.#parts.addManifest(record, file);
      return [];
    }
    if (isAccountData(record)) {
      this.#accountFiles.add(file);
      this.#accountNames.set(textOf(record.uuid), textOf(record.full_name));
      return [];
    }
    return undefined;
  }

  nameOfUser(id: string): string | undefined {
    return this.#accountNames.get(id) || undefined;
  }

  expects(name: string): "content" | "nothing" | undefined {
    const stem = stemOf(segmentsOf(name).at(-1) ?? "");
    if (/^(conversations|memories)(-\d{3})?(\.json)?$/.test(stem)) return "content";
    // The zip of any other category, including those yet to be invented.
    return /^[a-z_]+-\d{3}$/.test(stem) ? "nothing" : undefined;
  }

  *finish(names: readonly string[]): Generator<OwnedItem> {
    yield* this.#memories.items();
    yield* Array.from(this.#accountFiles, skipped);
    yield* this.#parts.problems(names);
  }

  #met(category: Category): void {
    this.found = true;
    this.#parts.met(category);
  }

  /** Only its name is used: a project's prompt and documents are not facts about the user. */
  #readProject(project: JsonObject, file: string): ImportItem[] {
    const id = textOf(project.uuid);
    const name = textOf(project.name);
    this.#memories.nameProject(id, name);
    if (project.is_starter_project === true) return [skipped(`${file}: starter project ${name}`)];
    const hasContent = textOf(project.prompt_template) || objectsIn(project.docs).length > 0;
    return hasContent ? [skipped(`${file}: prompt and documents of ${name || id}`)] : [];
  }
}

const isProject = (record: JsonObject) =>
  "uuid" in record &&
  ("prompt_template" in record || "is_starter_project" in record || "docs" in record);

const isManifest = (record: JsonObject) =>
  objectsIn(record.data_files).some((entry) => "export_url" in entry || "category" in entry);

const isAccountData = (record: JsonObject) =>
  ("uuid" in record && "email_address" in record) ||
  "login_events" in record ||
  // A memory record with every optional key left out.
  Object.keys(record).join() === "account_uuid";
