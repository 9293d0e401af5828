import { AnnalsError } from "../domain/errors.ts";
import type { Attestation } from "../domain/ports/memory-runtime.ts";
import { quoted } from "../domain/text.ts";

/** `corpus` is the hash that a vector package's manifest gives. */
type Claim = Omit<Attestation, "ready" | "reason"> & { readonly corpus?: string | undefined };

/** One miss makes all of the runtime's packages unavailable, as in the Harness. */
export function checkAttested(
  route: string,
  wanted: readonly Claim[],
  attested: readonly (Attestation & Claim)[],
): void {
  for (const claim of wanted) {
    const miss = missOf(claim, attested);
    if (miss === undefined) continue;
    throw new AnnalsError(
      "package_unavailable",
      `The runtime ${quoted(route)} is not used, because of ${claim.package} ${claim.version}: ${miss}`,
    );
  }
}

function missOf(claim: Claim, attested: readonly (Attestation & Claim)[]): string | undefined {
  const entry = attested.find(
    ({ package: name, version }) => name === claim.package && version === claim.version,
  );
  if (!entry) return "it does not attest that version.";
  if (!entry.ready) return entry.reason ?? "it is not ready for it.";
  if (claim.corpus === undefined || entry.corpus === claim.corpus) return undefined;
  return `it attests the corpus ${entry.corpus ?? "(none)"}, and the package's is ${claim.corpus}.`;
}
