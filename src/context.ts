import { recordSending } from "./domain/egress.ts";
import type { ContextOptions } from "./options.ts";
import { composeContext, gatherContext, hitsToFill } from "./projections/recall/context.ts";
import type { Recalled } from "./projections/recall/recall.ts";
import { defaultTokenCounter } from "./projections/recall/tokens.ts";
import type { ScopeAccess } from "./scope-access.ts";

export interface Context extends Recalled {
  /** Ready for a prompt, or empty if there is no profile and nothing bears on the query. */
  text: string;
}

const DEFAULT_TOKENS = 1000;

export async function contextFor(
  access: ScopeAccess,
  query: string,
  options: ContextOptions,
): Promise<Context> {
  const { maxTokens = DEFAULT_TOKENS, countTokens, destination, ...conditions } = options;
  const turn = { ...conditions, limit: hitsToFill(maxTokens), query, isTurn: true };
  // Again, if any of it is forgotten before its sending is recorded.
  for (;;) {
    const { hits, coverage } = await access.search(turn);
    const material = await access.read((reader) => gatherContext(reader, hits, turn.filter));
    const counter = countTokens ?? (await defaultTokenCounter(access.host.runtime.isHurried));
    const { sent, ...shown } = composeContext(material, maxTokens, counter);
    const isDeclared =
      destination === undefined ||
      shown.text === "" ||
      (await access.write(recordSending({ purpose: "context", destination, sent })));
    if (isDeclared) return { ...shown, coverage };
  }
}
