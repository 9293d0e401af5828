import { type ObservedMessage, revisionsOf } from "../../domain/conversation.ts";
import { type Event, isLive } from "../../domain/events.ts";
import { type Distilled, recordDistilled } from "../../domain/learning/distil.ts";
import { jobFor } from "../../domain/learning/jobs.ts";
import { readFindings } from "../../domain/learning/replies.ts";
import { isMeantForGood, isOwnRequest, takesBack } from "../../domain/learning/spoken-erasure.ts";
import { firstSayings, fitToShow, turnOf, wordsOf } from "../../domain/learning/turns.ts";
import { checkSize, type Limits } from "../../domain/limits.ts";
import type { Extractor, Finding } from "../../domain/ports/learning.ts";
import { childrenTag } from "../../domain/tags.ts";
import { withoutMiddle } from "../../domain/text.ts";
import { defined, unique } from "../../domain/values.ts";
import type { LogView } from "../../projections/log-view.ts";
import { memoryToCorrect, memoryToForget, type Remark } from "./referents.ts";
import type { Workbench } from "./workbench.ts";

const TURNS_BEFORE = 4;
/** Those turns are looked for among this many events, since tool output and edits lie between. */
const EVENTS_BEFORE = 12;
const MAX_UTTERANCE_LENGTH = 16_000;

/**
 * Distils messages in order, and commits what came of them together. It stops at a remark about
 * earlier memories, which must be settled when those are written and judged, and before the rest.
 */
export async function distil(
  bench: Workbench,
  extractor: Extractor,
  seqs: readonly number[],
  signal: AbortSignal,
): Promise<void> {
  const view = await bench.view();
  const due = await bench.stillDue(view, seqs);

  const results: [ObservedMessage, Distilled][] = [];
  for (const message of due.filter((event) => isLive(event, "message.observed"))) {
    const text = withoutMiddle(wordsOf(message), MAX_UTTERANCE_LENGTH);
    const earlier = text ? await turnsBefore(view, message) : [];
    const before = (await view.ask((ledger) => fitToShow(ledger, earlier))).slice(-TURNS_BEFORE);
    const { author, at: saidAt, timeZone } = message.body;
    const utterance = defined({ text, author, saidAt, timeZone, before: before.map(turnOf) });
    const mayReferBack = results.every(([, { facts }]) => facts.length === 0);

    const work = async (attempt: AbortSignal) => {
      if (text) await bench.declare("distil", extractor, [...before, message]);
      const reply = text ? await extractor.extract(utterance, { signal: attempt }) : [];
      const findings = checkedFindings(reply, bench.services.learning.limits);
      if (findings.some(refersBack) && !mayReferBack) return undefined;
      return resolve({ bench, message, earlier, signal: attempt }, findings);
    };
    const call = { job: jobFor(message)!, by: extractor.id, shown: before };
    const result = await bench.run(call, work, signal);
    if (bench.isStepDown) break;
    if ("failure" in result) continue;
    if (!result.value) break;
    results.push([message, { extractor: extractor.id, before, ...result.value }]);
    if (result.value.forgets.length > 0) break;
  }

  await Promise.all(
    results.map(([message, distilled]) =>
      bench.submit(recordDistilled(message, distilled), { scrubs: distilled.forgets.length > 0 }),
    ),
  );
}

function checkedFindings(reply: unknown, limits: Limits): Finding[] {
  const findings = readFindings(reply);
  for (const finding of findings) {
    if (finding.type === "fact") checkSize("A fact", finding.text, limits, "memoryBytes");
  }
  return findings;
}

const refersBack = (finding: Finding): boolean =>
  finding.type === "forget" || finding.corrects !== undefined;

/** Oldest first, forgotten ones included. An edit stands where its message was first said. */
async function turnsBefore(view: LogView, message: ObservedMessage): Promise<Event[]> {
  const { key = "", parent = "" } = message;
  const revisions = await view.ask((ledger) => revisionsOf(ledger, key));
  const earlier = await view.page({
    tag: childrenTag(parent),
    through: Math.min(...revisions.map(({ seq }) => seq)) - 1,
    limit: EVENTS_BEFORE,
    newestFirst: true,
  });
  // One more than is shown, to tell whether the first is a reply to something forgotten.
  return firstSayings(earlier.toReversed()).slice(-TURNS_BEFORE - 1);
}

/** Works out which memories the findings mean. */
async function resolve(
  remark: Remark,
  findings: readonly Finding[],
): Promise<Omit<Distilled, "extractor" | "before">> {
  const { bench, message } = remark;
  const isTakenBack = findings.some(({ type }) => type === "fact") && takesBack(message);
  if (isTakenBack) return { facts: [], forgets: [], isSilenced: true };

  const facts: Distilled["facts"][number][] = [];
  const forgets: string[] = [];
  let refusal: Distilled["refusal"];
  let isSilenced = false;
  for (const finding of findings) {
    if (finding.type === "fact") {
      const target = refersBack(finding) ? await memoryToCorrect(remark, finding) : undefined;
      facts.push({ ...finding, target });
    } else if (!isOwnRequest(message, finding)) continue;
    else if (!bench.services.learning.spokenErasure || message.erases === false)
      refusal = "turned_off";
    else if (!isMeantForGood(message, finding)) refusal = "unclear";
    else {
      const meant = await memoryToForget(remark, finding);
      if ("id" in meant) forgets.push(meant.id);
      else refusal = meant.refusal;
      isSilenced = true;
    }
  }
  return { facts, forgets: unique(forgets), refusal, isSilenced };
}
