/** A scope's import and export. */
import { rethrow } from "./domain/errors.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { ImportSource } from "./domain/ports/importer.ts";
import type { ImportReport } from "./importing/report.ts";
import type { ImportOptions } from "./options.ts";
import { assertTrusted } from "./projections/audit/quarantine.ts";
import { exportLog } from "./projections/browse/export-log.ts";
import { exportMarkdown } from "./projections/browse/export-markdown.ts";
import { ScopeReader } from "./projections/browse/reader.ts";
import type { ScopeAccess } from "./scope-access.ts";
import { streamOfText } from "./streams.ts";

export function importInto(
  { host, stream }: ScopeAccess,
  keys: ScopeKeys,
  sources: readonly ImportSource[],
  options: ImportOptions,
): Promise<ImportReport> {
  return host.runtime.importing(stream, async () => {
    // Loaded on first use: most programs never import anything.
    const { runImport } = await import("./importing/run.ts").catch(rethrow);
    return runImport(sources, options, {
      ...host,
      importer: host.platform.importer,
      breathe: host.runtime.services.breathe,
      submit: (command, how) => host.runtime.submit(stream, keys, command, how),
    });
  });
}

export function exportOf(
  { host, stream }: ScopeAccess,
  keys: ScopeKeys,
  format: "jsonl" | "markdown",
): ReadableStream<Uint8Array> {
  const { store, clock } = host.runtime.services;
  const now = clock.now();
  async function* parts() {
    await assertTrusted(store, stream);
    yield* format === "jsonl"
      ? exportLog(store.log, stream, keys, now.toISOString())
      : exportMarkdown(new ScopeReader(store.log, stream, now.getTime()), keys, now.toISOString());
  }
  return streamOfText(parts());
}
