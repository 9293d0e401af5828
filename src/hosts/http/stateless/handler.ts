/** Nothing here may store or log what it is sent, nor an error, which could quote it. */
import type * as Schema from "effect/Schema";
import { statelessPath } from "../../../adapters/remote/protocol.ts";
import { type ErrorCode, toAnnalsError } from "../../../domain/errors.ts";
import { readLines, readVerdicts } from "../../../domain/learning/replies.ts";
import { DEFAULT_LIMITS } from "../../../domain/limits.ts";
import { quoted } from "../../../domain/text.ts";
import { checked, INPUTS } from "../../../inputs.ts";
import { platform } from "../../../node-platform.ts";
import type { OpenOptions } from "../../../options.ts";
import { learningFrom } from "../../../steps.ts";
import { type Handler, resultAnswer } from "../exchange.ts";
import { Refusal } from "../failures.ts";
import { type Endpoint, gate, type ServerOptions } from "../gate.ts";
import { readFields } from "../requests.ts";
import { STATELESS_INPUTS } from "./inputs.ts";
import { revised } from "./profile.ts";

/** The steps are chosen as for `openAnnals`. Any token that `access` knows may use them all. */
export interface StatelessHandlerOptions
  extends ServerOptions, Pick<OpenOptions, "model" | "judge" | "summariser" | "embedder"> {}

/**
 * Judges, proposes profiles and embeds for devices that keep their own store. `close` stops the
 * embedding model, if this started one.
 *
 * @example
 * const handler = statelessHandler({ access: (token) => (isDevice(token) ? [] : undefined) });
 */
export function statelessHandler(
  options: StatelessHandlerOptions,
): Handler & { close(this: void): Promise<void> } {
  const { model, judge: ownJudge, summariser: ownSummariser, embedder: choice, ...rest } = options;
  const steps = { model, judge: ownJudge, summariser: ownSummariser, embedder: choice };
  checked(INPUTS.open, steps, "options");
  const onDevice = platform.steps();
  const { judge, summariser } = learningFrom(steps, onDevice, DEFAULT_LIMITS);
  const started =
    choice === false || typeof choice === "object"
      ? undefined
      : platform.embedder(choice, undefined);
  const embedder = typeof choice === "object" ? choice : started;

  const endpoints = {
    judge: endpoint(STATELESS_INPUTS.judge, "model_unavailable", async (hearing, signal) => {
      const reply = await offered(judge, "judge").judge(hearing, { signal });
      return readVerdicts(reply, Math.max(hearing.candidates.length, 1));
    }),
    profile: endpoint(STATELESS_INPUTS.profile, "model_unavailable", async (input, signal) => {
      const { memories, current = [] } = input;
      const reply = await offered(summariser, "summariser").profile(memories, { current, signal });
      return revised(current, readLines(reply, Math.max(memories.length, 1)));
    }),
    embed: endpoint(STATELESS_INPUTS.embed, "embedder_unavailable", async (input, signal) => {
      const { embedder: wanted, texts, purpose = "document" } = input;
      const own = offered(embedder, "embedder");
      if (wanted !== own.id) throw otherEmbedder(own.id, wanted);
      const vectors = await own.embed([...texts], { purpose, signal });
      return vectors.map((vector) => Array.from(vector));
    }),
  } satisfies Record<keyof typeof STATELESS_INPUTS, Endpoint>;

  const byPath = Object.entries(endpoints).map(
    ([name, each]) => [statelessPath(name), each] as const,
  );
  return Object.assign(gate(new Map(byPath), rest), {
    async close() {
      await Promise.all([started?.close(), onDevice.close()]);
    },
  });
}

function endpoint<Input>(
  schema: Schema.Decoder<Input> & { readonly fields: object },
  failure: ErrorCode,
  work: (input: Input, signal: AbortSignal) => Promise<unknown>,
): Endpoint {
  const names = Object.keys(schema.fields);
  return {
    cost: 1,
    async answer(request, _reach, { jsonBytes }) {
      const input = checked(schema, await readFields(request, names, jsonBytes), "request");
      try {
        return resultAnswer(await work(input, request.signal));
      } catch (cause) {
        throw cause instanceof Refusal ? cause : toAnnalsError(cause, failure);
      }
    },
  };
}

function offered<Step>(step: Step | undefined, name: string): Step {
  if (step) return step;
  throw new Refusal("unsupported", `This server was started with no ${name}.`);
}

const otherEmbedder = (own: string, wanted: string): Refusal =>
  new Refusal(
    "id_conflict",
    `This server embeds with ${quoted(own)}, whose vectors do not mix with those of ${quoted(wanted)}.`,
    { details: { embedder: own } },
  );
