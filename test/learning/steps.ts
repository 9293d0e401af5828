/**
 * Steps that know a tiny language, so that a test is about the engine's rules. "My home is Oslo."
 * is a fact, and another home updates it. "No, my home is Bergen." corrects, and "Forget my home."
 * or "Forget that." asks to erase. Each step keeps what it was given in `calls`.
 */
const FACT = /^(No, m|M)y ([\w ]+?) is ([^.]+?)(?: since (\d{4}))?\.$/;
const REQUEST = /^Forget (.+)\.$/;

function findingsIn(quote) {
  const about = REQUEST.exec(quote)?.[1];
  if (about) return [{ type: "forget", about: about === "that" ? "" : about, quote }];
  const [, opening, topic, value, validFrom] = FACT.exec(quote) ?? [];
  if (!topic) return [];
  const corrects = opening === "M" ? undefined : "";
  return [{ type: "fact", text: `My ${topic} is ${value}.`, quote, validFrom, corrects }];
}

const topicOf = ({ text }) => FACT.exec(text)?.[2];

function kindOf(memory, candidate) {
  if (memory.text === candidate.text) return "duplicate";
  if (!topicOf(memory) || topicOf(memory) !== topicOf(candidate)) return "unrelated";
  return topicOf(memory) === "birthplace" ? "contradiction" : "update";
}

export function scriptedSteps() {
  const extractor = {
    id: "scripted-extractor",
    calls: [],
    async extract(utterance) {
      extractor.calls.push(utterance);
      return utterance.text.split(/(?<=\.)\s+/).flatMap(findingsIn);
    },
  };
  const judge = {
    id: "scripted-judge",
    calls: [],
    async judge(hearing) {
      judge.calls.push(hearing);
      return hearing.candidates.map((other, candidate) => ({
        candidate,
        kind: kindOf(hearing.memory, other),
        reason: `Compared with: ${other.text}`,
      }));
    },
  };
  const summariser = {
    id: "scripted-summariser",
    calls: [],
    async profile(memories) {
      summariser.calls.push(memories);
      return [];
    },
    async conversation(transcript) {
      summariser.calls.push(transcript);
      return transcript.turns.map(({ text }) => text).join(" ");
    },
  };
  return { extractor, judge, summariser };
}

/** Writes one line that says all the memories. */
export const mergeAll = async (memories) => [
  { text: memories.map(({ text }) => text).join(" "), cites: memories.map((_, index) => index) },
];
