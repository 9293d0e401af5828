import { AnnalsError } from "../../domain/errors.ts";
import type { Importer } from "../../domain/ports/importer.ts";
import { AnnalsExport } from "./annals-export.ts";
import { ChatGptExport } from "./chatgpt/index.ts";
import { ClaudeExport } from "./claude/index.ts";
import { FactList } from "./fact-list/index.ts";
import type { FileAccess } from "./file-access.ts";
import type { Format } from "./format.ts";
import { McpMemory } from "./mcp-memory/index.ts";
import { Mem0Export } from "./mem0/index.ts";
import { throwIfCancelled } from "./meter.ts";
import { Owners } from "./owners.ts";
import { progressOfPasses } from "./passes.ts";
import { listOf } from "./problems.ts";
import { release, resolveSources } from "./sources.ts";
import { Spools } from "./spools.ts";
import { Walker } from "./walker.ts";

export type { FileAccess } from "./file-access.ts";

const createFormats = (): Format[] => [
  new ClaudeExport(),
  new ChatGptExport(),
  new Mem0Export(),
  new McpMemory(),
  new AnnalsExport(),
];

/**
 * Reads every format that Annals imports. It goes through the sources twice: a second user may turn
 * up in the last record, and must be known of before the first is written.
 *
 * @example
 * const read = createImporter(nodeFiles);
 * for await (const item of read(["export.zip"], { maxUnpackedBytes: 2 ** 33 })) console.log(item);
 */
export const createImporter = (files: FileAccess): Importer =>
  async function* (sources, options) {
    const spools = new Spools(files);
    try {
      throwIfCancelled(options.signal);
      const given = await resolveSources(sources, files);
      const passes = progressOfPasses(given, options);
      const inputs = await spools.hold(given, passes.survey);

      const surveyed = createFormats();
      const owners = new Owners(options.sourceUser);
      for await (const item of new Walker(inputs, surveyed, files, passes.survey).items()) {
        owners.note(item);
      }
      owners.assertChosen(surveyed);

      const formats = [...createFormats(), new FactList({ besideExport: anyFound(surveyed) })];
      let firstProblem: string | undefined;
      const items = new Walker(inputs, formats, files, passes.reading).items();
      for await (const item of owners.select(items)) {
        throwIfCancelled(options.signal);
        if (item.type === "problem") firstProblem ??= item.message;
        yield item;
      }

      throwIfCancelled(options.signal);
      if (!anyFound(formats)) {
        const names = inputs.map(({ name }) => name);
        throw nothingRecognised(names, formats, firstProblem);
      }
    } finally {
      sources.forEach(release);
      await spools.close();
    }
  };

const anyFound = (formats: readonly Format[]) => formats.some(({ found }) => found);

function nothingRecognised(files: string[], formats: readonly Format[], problem?: string) {
  const readable = new Intl.ListFormat("en").format(formats.map(({ description }) => description));
  const sentences = [
    files.length > 0 ? `Found nothing to import in ${listOf(files)}.` : "No files were given.",
    problem,
    `Annals reads ${readable}.`,
  ];
  return new AnnalsError("import_unrecognised", sentences.filter(Boolean).join(" "), {
    details: { files },
  });
}
