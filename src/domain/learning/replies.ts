/** A step may be anyone's code, so what it returns is checked like any other input. */
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { Array as List, Literal, Literals, String as Text, Struct, optional } from "effect/Schema";
import { AnnalsError } from "../errors.ts";
import { Time } from "../events.ts";
import type { Finding, ProposedLine, Verdict } from "../ports/learning.ts";
import { cleanText } from "../text.ts";
import { endOf, startOf } from "../time.ts";
import { withoutSecrets } from "../wording/secrets.ts";

const MAX_FINDINGS = 64;
const MAX_REASON_LENGTH = 500;
const MAX_SUMMARY_LENGTH = 2000;

const Said = Text.check(
  Schema.makeFilter((text: string) => cleanText(text).trim() !== "" || "Expected some text"),
);
const indexInto = (length: number) =>
  Schema.Int.check(Schema.isBetween({ minimum: 0, maximum: length - 1 }));

const Findings = List(
  Schema.Union([
    Struct({
      type: Literal("fact"),
      text: Said,
      quote: optional(Text),
      kind: optional(Said),
      entities: optional(List(Said)),
      occurredAt: optional(Time),
      validFrom: optional(Time),
      validTo: optional(Time),
      corrects: optional(Text),
    }).check(
      Schema.makeFilter(
        ({ validFrom, validTo }) =>
          !validFrom ||
          !validTo ||
          endOf(validTo) > startOf(validFrom) ||
          "Expected validTo after validFrom",
      ),
    ),
    Struct({ type: Literal("forget"), about: Text, quote: Text }),
  ]),
).check(Schema.isMaxLength(MAX_FINDINGS));

function read<T>(schema: Schema.Decoder<T>, reply: unknown): T {
  const result = Schema.decodeUnknownResult(schema)(reply);
  if (Result.isSuccess(result)) return result.success;
  const problem = result.failure.message.replaceAll(/\s+/g, " ");
  throw new AnnalsError("model_reply_invalid", `The reply is not valid: ${problem}.`);
}

const tidy = (text: string): string => withoutSecrets(cleanText(text)).trim();

export const shortReason = (text: string): string =>
  tidy(text).slice(0, MAX_REASON_LENGTH).toWellFormed();

export const readFindings = (reply: unknown): Finding[] =>
  read(Findings, reply).map((finding) =>
    finding.type === "fact"
      ? {
          ...finding,
          text: tidy(finding.text),
          quote: finding.quote && tidy(finding.quote),
          kind: finding.kind && tidy(finding.kind),
          entities: finding.entities?.map(tidy),
        }
      : finding,
  );

export function readVerdicts(reply: unknown, candidates: number): Verdict[] {
  const kind = Literals(["duplicate", "update", "contradiction", "unrelated"]);
  const verdicts = read(
    List(Struct({ candidate: indexInto(candidates), kind, reason: Text })),
    reply,
  );
  return verdicts
    .filter(
      ({ candidate }, i) => verdicts.findIndex((other) => other.candidate === candidate) === i,
    )
    .map((verdict) => ({ ...verdict, reason: shortReason(verdict.reason) }));
}

export const readLines = (reply: unknown, memories: number): ProposedLine[] =>
  read(List(Struct({ text: Said, cites: List(indexInto(memories)) })), reply).map(
    ({ text, cites }) => ({
      text: tidy(text),
      cites,
    }),
  );

export const readSummary = (reply: unknown): string =>
  tidy(read(Text.check(Schema.isMaxLength(MAX_SUMMARY_LENGTH)), reply));
