import type {
  Finding,
  Hearing,
  Transcript,
  Utterance,
  Verdict,
} from "../../domain/ports/learning.ts";

export interface StepsContract {
  setup: undefined;
  notice: never;
  calls: {
    extract(utterance: Utterance): readonly Finding[];
    judge(hearing: Hearing): readonly Verdict[];
    summarise(transcript: Transcript): string;
  };
}
