import type { ObservedMessage } from "../../domain/conversation.ts";
import { isLive } from "../../domain/events.ts";
import { type Distilled, recordDistilled } from "../../domain/learning/distil.ts";
import { isUnfinished, jobFor } from "../../domain/learning/jobs.ts";
import { readFindings } from "../../domain/learning/replies.ts";
import { isOwnRequest } from "../../domain/learning/spoken-erasure.ts";
import { fitToShow, turnOf } from "../../domain/learning/summary.ts";
import { checkSize } from "../../domain/limits.ts";
import type { Extractor, Finding } from "../../domain/ports/learning.ts";
import { childrenTag } from "../../domain/tags.ts";
import { withoutMiddle } from "../../domain/text.ts";
import { defined } from "../../domain/values.ts";
import { ownWords } from "../../domain/wording/own-words.ts";
import { withoutSecrets } from "../../domain/wording/secrets.ts";
import type { LogView } from "../../projections/log-view.ts";
import { memoryToCorrect, memoryToForget, type Remark } from "./referents.ts";
import type { Workbench } from "./workbench.ts";

const TURNS_BEFORE = 4;
const MAX_UTTERANCE_LENGTH = 16_000;

/** Distils messages in order, and commits what came of them together. */
export async function distil(
  bench: Workbench,
  extractor: Extractor,
  seqs: readonly number[],
  signal: AbortSignal,
) {
  const view = await bench.view();
  const events = await view.at(seqs);
  const messages = await view.ask((ledger) =>
    events
      .filter((event) => isLive(event, "message.observed"))
      .filter((event) => isUnfinished(ledger, event)),
  );

  const results: [ObservedMessage, Distilled][] = [];
  const commit = () =>
    Promise.all(
      results.splice(0).map(([message, distilled]) =>
        bench.submit(recordDistilled(message, distilled), {
          scrubs: distilled.forgets.length > 0,
        }),
      ),
    );

  for (const message of messages) {
    const text = withoutMiddle(
      withoutSecrets(ownWords(message.body.content)).trim(),
      MAX_UTTERANCE_LENGTH,
    );
    const before = text ? await turnsBefore(view, message) : [];
    const { author, at: saidAt, timeZone } = message.body;
    const utterance = defined({ text, author, saidAt, timeZone, before: before.map(turnOf) });

    const work = async (attempt: AbortSignal): Promise<Distilled> => {
      const findings = text
        ? readFindings(await extractor.extract(utterance, { signal: attempt }))
        : [];
      for (const fact of findings) {
        if (fact.type === "fact")
          checkSize("A fact", fact.text, bench.services.learning.limits, "memoryBytes");
      }
      // What it refers to may be among the results that are not written yet.
      if (findings.some(refersBack)) await commit();
      return {
        extractor: extractor.id,
        ...(await resolve({ bench, message, before, signal: attempt }, findings)),
      };
    };
    const distilled = await bench.run(jobFor(message)!, extractor.id, work, signal);
    if (distilled) results.push([message, distilled]);
  }
  await commit();
}

const refersBack = (finding: Finding): boolean =>
  finding.type === "forget" || finding.corrects !== undefined;

async function turnsBefore(
  view: LogView,
  { parent = "", seq }: ObservedMessage,
): Promise<ObservedMessage[]> {
  const range = {
    tag: childrenTag(parent),
    through: seq - 1,
    limit: TURNS_BEFORE + 1,
    newestFirst: true,
  };
  const earlier = (await view.page(range)).toReversed();
  return (await view.ask((ledger) => fitToShow(ledger, earlier))).slice(-TURNS_BEFORE);
}

/** Works out which memories the findings mean. */
async function resolve(
  remark: Remark,
  findings: readonly Finding[],
): Promise<Omit<Distilled, "extractor">> {
  const facts: Distilled["facts"][number][] = [];
  const forgets: string[] = [];
  let refusal: Distilled["refusal"];
  for (const finding of findings) {
    if (finding.type === "fact") {
      facts.push({
        ...finding,
        target: refersBack(finding) ? await memoryToCorrect(remark, finding) : undefined,
      });
    } else if (isOwnRequest(remark.message, finding)) {
      const { spokenErasure } = remark.bench.services.learning;
      const meant = spokenErasure
        ? await memoryToForget(remark, finding)
        : { refusal: "turned_off" as const };
      if ("id" in meant) forgets.push(meant.id);
      else refusal = meant.refusal;
    }
  }
  return { facts, forgets, refusal };
}
