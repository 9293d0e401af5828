import type { Claim, Model, Turn } from "../../domain/ports/learning.ts";

export const identityOf = ({ id = "custom", destination }: Model) => ({
  id: `model/${id}`,
  destination,
});

/** A long turn says what it is about at its start and asks its question at its end. */
export function shownTurn({ role, author, text }: Turn, maxLength: number) {
  const half = maxLength / 2;
  const shown = text.length > maxLength ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
  return { role, author, text: shown.toWellFormed() };
}

/** Field by field, so that nothing added to a claim later leaves the device unnoticed. */
export const shownClaim = (claim: Claim) => ({
  text: claim.text,
  kind: claim.kind,
  saidAt: claim.saidAt,
  occurredAt: claim.occurredAt,
  validFrom: claim.validFrom,
  validTo: claim.validTo,
  imported: claim.isImported || undefined,
});
