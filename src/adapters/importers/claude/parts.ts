import type { ImportItem } from "../../../domain/ports/importer.ts";
import { type JsonObject, objectsIn, textOf } from "../json/values.ts";
import { listOf, problem } from "../problems.ts";

export type Category = "conversations" | "memories" | "projects";

interface Part {
  readonly category: string;
  readonly filename: string;
}

/** A name without what downloading and unzipping do to it: case, " (1)" and ".zip". */
export const stemOf = (name: string): string =>
  name.toLowerCase().replace(/( ?\(\d+\))?(\.zip)?( \(\d+\))?$/, "");

export const segmentsOf = (path: string): string[] => path.split(/[/\\]/).filter(Boolean);

/** Tells which zips of a split export were not given. */
export class Parts {
  readonly #manifests = new Map<string, readonly Part[]>();
  readonly #categories = new Set<string>();

  /** Its download links are private, so nothing that might be one is kept. */
  addManifest(record: JsonObject, file: string): void {
    const parts = objectsIn(record.data_files).map((entry) => {
      const category = /^\w+$/.exec(textOf(entry.category))?.[0] ?? "data";
      const number = String(typeof entry.part === "number" ? entry.part : 0).padStart(3, "0");
      const filename = /^[\w .-]+$/.exec(textOf(entry.filename))?.[0];
      return { category, filename: filename ?? `${category}-${number}.zip` };
    });
    this.#manifests.set(file, parts);
  }

  met(category: Category): void {
    this.#categories.add(category);
  }

  *problems(names: readonly string[]): Generator<ImportItem> {
    const given = new Set(names.flatMap(segmentsOf).map(stemOf));
    const listed = new Set<string>();

    for (const [file, parts] of this.#manifests) {
      for (const { filename } of parts) listed.add(stemOf(filename));
      // A renamed or nameless zip is known by its content, if its category has no other part.
      const isGiven = ({ filename, category }: Part) =>
        given.has(stemOf(filename)) ||
        (this.#categories.has(category) &&
          parts.filter((part) => part.category === category).length === 1);
      const missing = parts.filter((part) => !isGiven(part)).map(({ filename }) => filename);
      const zips = missing.join(", ");
      if (missing.length === parts.length && this.#categories.size === 0) {
        const advice = `Download the zips that it lists and import them: ${zips}.`;
        yield problem("index_only", file, `is only the index of an export. ${advice}`);
      } else if (missing.length > 0) {
        yield problem("missing_part", file, `lists zips that were not given: ${zips}.`);
      }
    }

    const gaps = gapsIn(given).filter((stem) => !listed.has(stem));
    if (gaps.length > 0) {
      const zips = listOf(gaps.map((stem) => `${stem}.zip`));
      const message = `The export is numbered as if it had more parts, which were not given: ${zips}.`;
      yield { type: "problem", code: "missing_part", message };
    }
  }
}

const numbered = /^((?:data-.+-batch|conversations|memories|projects)-)(\d{3,4})$/;
/** Not known to be the same for all batches of an export. */
const timeAndHash = /-\d+-[\da-f]+(?=-batch-$)/;

function gapsIn(stems: Iterable<string>): string[] {
  const series = new Map<string, { prefix: string; width: number; numbers: Set<number> }>();
  for (const stem of stems) {
    const [, prefix, digits] = numbered.exec(stem) ?? [];
    if (!prefix || !digits) continue;
    const key = prefix.replace(timeAndHash, "");
    const numbers = series.get(key)?.numbers ?? new Set();
    series.set(key, { prefix, width: digits.length, numbers: numbers.add(Number(digits)) });
  }
  return [...series.values()].flatMap(({ prefix, width, numbers }) =>
    Array.from({ length: Math.max(...numbers) }, (_, number) => number)
      .filter((number) => !numbers.has(number))
      .map((number) => prefix + String(number).padStart(width, "0")),
  );
}
