import type { ImportItem } from "../../../domain/ports/importer.ts";
import type { OwnedItem, Owner } from "../format.ts";
import { isAbsent, isArray, isObject, type JsonObject, textOf, timeOf } from "../json/values.ts";
import { frontMatter, withoutFrontMatter } from "../front-matter.ts";
import { problem } from "../problems.ts";
import { statementsOf } from "../statements.ts";
import { accountOf } from "./account.ts";

/** Markdown that Claude wrote about the user, and where it belongs. */
interface Note {
  readonly owner: Owner;
  readonly statements: readonly string[];
  readonly projectId?: string | undefined;
  readonly saidAt?: string | undefined;
  readonly metadata?: Readonly<Record<string, string>>;
}

export const isMemoryRecord = (record: JsonObject): boolean =>
  "conversations_memory" in record || "project_memories" in record || "memory_files" in record;

/** Holds memories until the end of an import, since a project's name may come in a later file. */
export class Memories {
  readonly #projectNames = new Map<string, string>();
  readonly #prose: Note[] = [];
  readonly #files: Note[] = [];

  nameProject(id: string, name: string): void {
    if (name) this.#projectNames.set(id, name);
  }

  /** Returns the record's problems. */
  add(record: JsonObject, file: string): ImportItem[] {
    const owner = accountOf(record);
    const problems: ImportItem[] = [];
    const report = (fault: string) => problems.push(problem("invalid_item", file, `has ${fault}.`));
    const unreadable = (what: string) => report(`an unreadable ${what}, which was left out`);
    const split = (markdown: unknown, what: string): string[] => {
      const statements = isAbsent(markdown) ? [] : trySplit(markdown);
      if (!statements) unreadable(what);
      return statements ?? [];
    };

    this.#prose.push({
      owner,
      statements: split(record.conversations_memory, "conversations_memory"),
    });

    const projects = record.project_memories ?? {};
    if (typeof projects !== "object") unreadable("project_memories");
    else {
      for (const [key, prose] of Object.entries(projects)) {
        const projectId = textOf(key);
        this.#prose.push({
          owner,
          projectId,
          statements: split(prose, `memory of project ${projectId}`),
        });
      }
    }

    const files = record.memory_files ?? [];
    if (!isArray(files)) unreadable("memory_files");
    for (const entry of isArray(files) ? files : []) {
      if (!isObject(entry)) {
        unreadable("memory file");
        continue;
      }
      const path = textOf(entry.path);
      const saidAt = timeOf(entry.updated_at);
      if (!saidAt && !isAbsent(entry.updated_at)) {
        report(`a memory file (${path}) whose time is not ISO 8601; its statements are undated`);
      }
      this.#files.push({
        owner,
        statements: split(entry.content, `memory file (${path})`),
        projectId: /^\/?projects\/([^/]+)\//i.exec(path)?.[1],
        saidAt,
        metadata: { ...(path ? { path } : {}), ...subjectOf(markdownOf(entry.content)) },
      });
    }
    return problems;
  }

  /** Prose first: it stopped changing when the files began, so the files have the last word. */
  *items(): Generator<OwnedItem> {
    for (const { owner, statements, projectId, saidAt, ...note } of [
      ...this.#prose,
      ...this.#files,
    ]) {
      const context = projectId || note.metadata?.path;
      const metadata = projectId
        ? { ...note.metadata, project: this.#projectNames.get(projectId) ?? projectId }
        : note.metadata;
      for (const text of new Set(statements)) {
        yield {
          type: "memory",
          owner,
          text,
          ...(context ? { context } : {}),
          ...(saidAt ? { saidAt } : {}),
          ...(metadata ? { metadata } : {}),
        };
      }
    }
  }
}

const markdownOf = (value: unknown) => textOf(value).replaceAll(/\r\n?/g, "\n");

function trySplit(value: unknown): string[] | undefined {
  if (typeof value !== "string") return undefined;
  try {
    return statementsOf(withoutFrontMatter(markdownOf(value)));
  } catch {
    // The lexer recurses, and overflows the stack on absurd nesting.
    return undefined;
  }
}

/** Who or what a file is about, which its statements may not repeat. */
function subjectOf(markdown: string): Record<string, string> {
  const header = frontMatter.exec(markdown)?.[1] ?? "";
  const fields = header.matchAll(/^(name|description):[ \t]*(["']?)(\S.*?)\2[ \t]*$/gm);
  return Object.fromEntries(Array.from(fields, ([, key = "", , value = ""]) => [key, value]));
}
