import type { Extractor, Fact, Finding, Utterance } from "../../../domain/ports/learning.ts";
import { datesIn } from "../../../domain/wording/dates.ts";
import { entitiesIn } from "../../../domain/wording/entities.ts";
import { loadTagger, type Tagger } from "../../english/tagger.ts";
import { Background } from "./background.ts";
import { englishSentencesIn, readerWith, withTags } from "./grammar/tagging.ts";
import { inEarnest, isInRole } from "./pretence.ts";
import { Reading } from "./reading.ts";
import { registerOf } from "./register.ts";
import { worthTagging } from "./screening.ts";

/** People speak of themselves at the start and the end of a long message. */
const EDGE_CHARACTERS = 4_000;
const MOST_FINDINGS = 24;

/** Finds facts in English by its grammar, with no language model. */
export function onDeviceExtractor(): Extractor {
  return {
    id: "on-device/1",
    async extract(utterance, { signal }) {
      const tagger = await loadTagger();
      signal.throwIfAborted();
      return findingsIn(utterance, tagger)
        .slice(0, MOST_FINDINGS)
        .map((finding) => (finding.type === "fact" ? annotated(finding, utterance) : finding));
    },
  };
}

function findingsIn(utterance: Utterance, tagger: Tagger): Finding[] {
  const text = edgesOf(utterance.text);
  const before = utterance.before.map((turn) => ({ ...turn, text: edgesOf(turn.text) }));
  const all = englishSentencesIn(text);
  const wanted = new Set(worthTagging(all, before.at(-1)?.text));
  if (wanted.size === 0) return [];
  const sentences = inEarnest(all, isInRole(before))
    .filter((words) => wanted.has(words))
    .map((words) => withTags(words, tagger));
  const read = readerWith(tagger);
  const background = new Background(before, utterance.author, read);
  const register = registerOf(sentences, background);
  return new Reading({ text, sentences, register }, background, read).findings();
}

/** The text without its middle, cut between sentences. */
function edgesOf(text: string): string {
  if (text.length <= 2 * EDGE_CHARACTERS) return text;
  const [head, tail] = [text.slice(0, EDGE_CHARACTERS), text.slice(-EDGE_CHARACTERS)];
  const headEnd = Math.max(head.lastIndexOf(". "), head.lastIndexOf("\n")) + 1;
  return `${head.slice(0, headEnd)}\n${tail.replace(/^[^]*?(?:[.!?] |\n|$)/, "")}`;
}

function annotated(fact: Fact, { saidAt, timeZone }: Utterance): Fact {
  return { ...fact, ...datesIn(fact.text, { saidAt, timeZone }), entities: entitiesIn(fact.text) };
}
