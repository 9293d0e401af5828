import type { ScopeKeys } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { typeTag } from "../tags.ts";
import type { Circumstances, Draft } from "./decision.ts";

/** A stream's id is a hash, so its scope's keys are written beside the first thing it holds. */
export const nameScope = (keys: ScopeKeys, { newId }: Circumstances): Draft => ({
  type: "scope.named",
  id: newId(),
  origin: "host",
  body: { keys },
});

export const hasName = (ledger: Ledger): boolean =>
  ledger.tagged(typeTag("scope.named")).some(({ body }) => body !== null);
