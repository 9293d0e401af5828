import type { ImporterOptions } from "../../domain/ports/importer.ts";
import type { InputFile, InputFolder } from "./file-access.ts";

/** The survey writes nothing, so it is a small part of the wait. */
const surveyShare = 0.1;

/** Options for the two passes over the input, whose progress adds up to reading it once. */
export function progressOfPasses(
  inputs: readonly (InputFile | InputFolder)[],
  options: ImporterOptions,
): Record<"survey" | "reading", ImporterOptions> {
  const hasStream = inputs.some((input) => "chunks" in input);
  const done = { survey: 0, reading: 0 };
  const optionsOf = (pass: keyof typeof done): ImporterOptions => ({
    ...options,
    onBytes(bytes, total) {
      if (bytes <= done[pass]) return;
      done[pass] = bytes;
      const read = done.reading + surveyShare * (done.survey - done.reading);
      options.onBytes?.(Math.round(read), hasStream ? undefined : total);
    },
  });
  return { survey: optionsOf("survey"), reading: optionsOf("reading") };
}
