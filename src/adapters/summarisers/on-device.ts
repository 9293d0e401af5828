import type { Summariser } from "../../domain/ports/learning.ts";
import { extractiveSummary } from "./extractive.ts";

/** Summarises with no model, by choosing among the user's own sentences. */
export const onDeviceSummariser = (): Summariser => ({
  id: "on-device/1",
  // Memories are already short statements. Joining them by rule saves a few words, can garble a
  // negation, and drops a whole line when one of them is retired. So each keeps its own line.
  profile: () => Promise.resolve([]),
  conversation: (transcript) => Promise.resolve(extractiveSummary(transcript)),
});
