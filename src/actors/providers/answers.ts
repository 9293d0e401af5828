/** The checks that every provider's answers go through, and whom a failed check blames. */
import * as Schema from "effect/Schema";
import { AnnalsError } from "../../domain/errors.ts";
import type { KnowledgeCapabilities } from "../../domain/ports/knowledge-runtime.ts";
import {
  errorFrom,
  malformedAnswer,
  type Provider,
  providerFailed,
} from "../../domain/wire/failures.ts";
import { WireError } from "../../domain/wire/frames.ts";
import { printable } from "../../domain/wire/lines.ts";
import { checkEcho, decoded, fieldsOf, Malformed, throughJson } from "../../domain/wire/shapes.ts";

/** What `check` finds malformed is the provider's fault. */
export function judged<T>(provider: Provider, check: () => T): T {
  try {
    return check();
  } catch (error) {
    throw error instanceof Malformed ? malformedAnswer(provider, error.message) : error;
  }
}

/** A copy with only the fields of the protocol. What is malformed here is the caller's fault. */
export function toSend<T>(read: (value: unknown) => T, value: unknown): T {
  try {
    return read(throughJson(value));
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new AnnalsError("invalid_input", `The request cannot be sent: ${error.message}.`);
  }
}

const Failure = Schema.Struct({ error: WireError });

export function resultOf(provider: Provider, result: unknown): unknown {
  if (fieldsOf(result).ok !== false) return result;
  const { error } = judged(provider, () => decoded(Failure, result, "result"));
  throw errorFrom(provider, error);
}

/** A provider need not repeat who it was told that it is, but may not contradict it. */
export function checkHandshake(provider: Provider, result: unknown, identity: object): void {
  const said = fieldsOf(result);
  if (said.ready === false) {
    const reason = [said.reason, said.readiness_reason, fieldsOf(said.error).message].find(
      (each) => typeof each === "string",
    );
    throw providerFailed(provider, `is not ready: ${printable(reason ?? "it gave no reason.")}`);
  }
  const checked = Object.entries(identity).filter(
    ([field]) =>
      said[field] != null &&
      (provider.service === "memory" ||
        (provider.service === "knowledge" && field === "registry_id")),
  );
  checkEcho("result", said, Object.fromEntries(checked));
}

type Attesting = Partial<Pick<KnowledgeCapabilities, "packages">>;

/** The host checked the first handshake's attestations, and goes on relying on them. */
export function checkStillAttested(provider: Provider, first: Attesting, again: Attesting): void {
  const ready = ({ packages = [] }: Attesting) => packages.filter((entry) => entry.ready);
  const lost = ready(first).find(
    (was) =>
      !ready(again).some(
        (is) =>
          is.package === was.package && is.version === was.version && is.corpus === was.corpus,
      ),
  );
  if (!lost) return;
  const id = printable(`${lost.package}@${lost.version}`);
  throw providerFailed(
    provider,
    `no longer attests ${id} as it did. Check it, then open it again.`,
  );
}
