import { AnnalsError } from "../../domain/errors.ts";
import type { Importer } from "../../domain/ports/importer.ts";
import { AnnalsExport } from "./annals-export.ts";
import { ClaudeExport } from "./claude/index.ts";
import type { FileAccess } from "./file-access.ts";
import type { Format } from "./format.ts";
import { throwIfCancelled } from "./meter.ts";
import { listOf } from "./problems.ts";
import { release, resolveSources } from "./sources.ts";
import { Walker } from "./walker.ts";

export type { FileAccess } from "./file-access.ts";

const createFormats = (): Format[] => [new ClaudeExport(), new AnnalsExport()];

/**
 * Reads every format that Annals imports.
 *
 * @example
 * const read = createImporter(nodeFiles);
 * for await (const item of read(["export.zip"], { maxUnpackedBytes: 2 ** 33 })) console.log(item);
 */
export const createImporter = (files: FileAccess): Importer =>
  async function* (sources, options) {
    try {
      throwIfCancelled(options.signal);
      const inputs = await resolveSources(sources, files);
      const formats = createFormats();
      let firstProblem: string | undefined;

      for await (const item of new Walker(inputs, formats, files, options).items()) {
        throwIfCancelled(options.signal);
        if (item.type === "problem") firstProblem ??= item.message;
        yield item;
      }

      throwIfCancelled(options.signal);
      if (!formats.some(({ found }) => found)) {
        const names = inputs.map(({ name }) => name);
        throw nothingRecognised(names, formats, firstProblem);
      }
    } finally {
      sources.forEach(release);
    }
  };

function nothingRecognised(files: string[], formats: readonly Format[], problem?: string) {
  const sentences = [
    files.length > 0 ? `Found nothing to import in ${listOf(files)}.` : "No files were given.",
    problem,
    `Annals reads ${formats.map(({ description }) => description).join(" and ")}.`,
  ];
  return new AnnalsError("import_unrecognised", sentences.filter(Boolean).join(" "), {
    details: { files },
  });
}
