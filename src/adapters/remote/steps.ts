import type { Judge, Summariser } from "../../domain/ports/learning.ts";
import { type RemoteOptions, RemoteServer } from "./server.ts";

/**
 * Has a server judge each new memory against at most eight similar ones.
 *
 * @example
 * await openAnnals({ judge: remoteJudge({ url: "https://memory.example", token }) });
 */
export function remoteJudge(options: RemoteOptions): Judge {
  const server = new RemoteServer(options, "model_unavailable");
  return {
    id: `remote/${server.url}`,
    destination: server.url,
    judge: async (hearing, { signal }) =>
      hearing.candidates.length === 0 ? [] : server.call("judge", hearing, signal),
  };
}

/**
 * Has a server propose the profile. Conversations are summarised on the device, and never sent.
 *
 * @example
 * await openAnnals({ summariser: remoteSummariser({ url: "https://memory.example", token }) });
 */
export function remoteSummariser(options: RemoteOptions): Summariser {
  const server = new RemoteServer(options, "model_unavailable");
  return {
    id: `remote/${server.url}`,
    profileDestination: server.url,
    profile: (memories, { current, signal }) =>
      server.call("profile", { memories, current }, signal),
    conversation: async (transcript) =>
      (await import("../summarisers/extractive.ts")).extractiveSummary(transcript),
  };
}
