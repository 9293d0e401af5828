import type { Hit, Memory, Screen } from "../../../index.ts";
import type { Quotes } from "../quotes.ts";
import { accent, caution, dim, fields, good, type Line } from "../terminal/lines.ts";
import { type Entry, entryLines } from "./entries.ts";
import { dayOf, notes, shortId, sourceName } from "./words.ts";

const RETIREMENTS = {
  correction: "corrected",
  update: "updated",
  duplicate: "restated",
  withdrawn: "withdrawn when its source was edited",
};

const shortIds = (ids: readonly string[]): string => ids.map(shortId).join(", ");

function standingOf({ status, retiredAs, supersededBy }: Memory): string {
  if (!retiredAs) return status;
  return RETIREMENTS[retiredAs] + (supersededBy ? ` by ${shortId(supersededBy)}` : "");
}

/** Whatever sets it apart from a plain, current, undated fact. */
function notesOn(memory: Memory): string {
  const { status, kind, author, occurredAt, validFrom, validTo, contradicts } = memory;
  return notes(
    status !== "current" && standingOf(memory),
    contradicts.length > 0 && `contradicts ${shortIds(contradicts)}`,
    kind !== "fact" && kind,
    author && `said by ${author}`,
    occurredAt && `happened ${dayOf(occurredAt)}`,
    validFrom && `from ${dayOf(validFrom)}`,
    validTo && `until ${dayOf(validTo)}`,
  );
}

const verdictsOn = ({ verdicts = [] }: Memory): string[] =>
  verdicts.map(
    ({ kind, other, judge, reason }) => `${kind} with ${shortId(other)}, by ${judge}: ${reason}`,
  );

const screenName = ({ app, title, url }: Screen): string => notes(app, title, url);

/** Where it came from, and who linked it to others. */
function provenanceOf(memory: Memory, quotes: readonly string[] = []): string[] {
  const { sources, extractor, screens = [] } = memory;
  const origin = notes(
    sources.length > 0 && `said in ${sources.map(sourceName).join(", ")}`,
    extractor && `distilled by ${extractor}`,
  );
  return [
    ...(origin ? [origin] : []),
    ...quotes,
    ...screens.map((screen) => `on screen: ${screenName(screen)}`),
    ...verdictsOn(memory).map((verdict) => `judged: ${verdict}`),
  ];
}

const entryOf = (memory: Memory): Entry => ({
  label: shortId(memory.id),
  text: memory.status === "retired" ? dim(memory.text) : memory.text,
  notes: notesOn(memory),
});

/** Both ends of a link carry its verdict, which is shown once, under the later one. */
const withProvenance = (
  memories: readonly Memory[],
  toEntry: (memory: Memory) => Entry,
  quotes?: Quotes,
): Entry[] =>
  memories.map((memory, index) => {
    const later = new Set(memories.slice(index + 1).map(({ id }) => id));
    const verdicts = (memory.verdicts ?? []).filter(({ other }) => !later.has(other));
    return {
      ...toEntry(memory),
      details: provenanceOf({ ...memory, verdicts }, quotes?.get(memory.id)),
    };
  });

export const memoryLines = (memories: readonly Memory[]): Line[] =>
  entryLines(memories.map(entryOf));

export const conflictLines = (sides: readonly Memory[]): Line[] =>
  entryLines(withProvenance(sides, entryOf));

export const historyLines = (versions: readonly Memory[], quotes: Quotes): Line[] =>
  entryLines(
    withProvenance(
      versions,
      (version) => ({
        ...entryOf(version),
        notes: notes(
          `recorded ${dayOf(version.recordedAt)}`,
          version.status === "current" && "current",
          notesOn(version),
        ),
      }),
      quotes,
    ),
  );

/** A repeated write returns what it wrote before, which may since have been retired. */
export const savedLines = (heading: string, memory: Memory): Line[] => [
  memory.status === "retired" ? caution("Saved before, and since retired:") : good(heading),
  ...memoryLines([memory]),
];

export function hitLines(hits: readonly Hit[]): Line[] {
  return entryLines(
    hits.map((hit) => ({
      label: hit.score.toFixed(2),
      text: hit.text,
      notes:
        hit.type === "memory"
          ? notes(`memory ${shortId(hit.memory.id)}`, notesOn(hit.memory))
          : notes(
              `message ${sourceName(hit)}`,
              hit.author ?? hit.role,
              dayOf(hit.at),
              hit.outdated && "outdated",
            ),
    })),
  );
}

export const memoryDetails = (memory: Memory): Line[] =>
  fields([
    ["Id", accent(memory.id)],
    ["Text", memory.text],
    ["Status", (memory.status === "current" ? good : caution)(standingOf(memory))],
    ["Kind", memory.kind],
    ["Author", memory.author],
    ["Recorded", memory.recordedAt],
    ["Said", memory.saidAt],
    ["Happened", memory.occurredAt],
    ["True from", memory.validFrom],
    ["True until", memory.validTo],
    ["Replaces", shortIds(memory.supersedes)],
    ["Contradicts", shortIds(memory.contradicts)],
    ["Entities", memory.entities.join(", ")],
    ["Sources", memory.sources.map(sourceName).join(", ")],
    ["Distilled by", memory.extractor],
    ["Judged", verdictsOn(memory).join("\n")],
    ["On screen", memory.screens?.map(screenName).join("\n")],
    ["Metadata", Object.keys(memory.metadata).length > 0 ? JSON.stringify(memory.metadata) : ""],
  ]);
