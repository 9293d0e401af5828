import type { ImportItem } from "../../../domain/ports/importer.ts";
import { idOf, type JsonObject, objectsIn } from "../json/values.ts";
import { problem } from "../problems.ts";

/** Tells whether all pages of a hosted listing were given. Their links are never shown. */
export class Pages {
  readonly #ids = new Set<string>();
  #continued: { file: string; count: unknown } | undefined;
  #hasLast = false;

  add(page: JsonObject, file: string): void {
    if (!("next" in page)) return;
    for (const { id } of objectsIn(page.results)) this.#ids.add(idOf(id));
    if (page.next) this.#continued = { file, count: page.count };
    else this.#hasLast = true;
  }

  *problems(): Generator<ImportItem> {
    if (!this.#continued) return;
    const { file, count } = this.#continued;
    const isShort = typeof count === "number" && this.#ids.size < count;
    if (this.#hasLast && !isShort) return;
    const share = isShort ? ` (${this.#ids.size} of ${count} memories were given)` : "";
    yield problem(
      "missing_part",
      file,
      `is one page of a longer list${share}. Save the next pages from mem0, and import them too.`,
    );
  }
}
