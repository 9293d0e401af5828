import type { LifecycleOptions } from "../actors/lifecycle/index.ts";
import { Annals } from "../annals.ts";
import { recordOperationCall } from "../domain/egress.ts";
import { ScopeAccess } from "../scope-access.ts";
import type { Local } from "./local.ts";

/** In the local store, wherever the records are kept, and under the scope's values alone. */
export const declaringTo =
  (destination: string, local: Local): NonNullable<LifecycleOptions["declare"]> =>
  async ({ blueprint, scope }, sources) => {
    const records = sources.map(({ space, id }) => ({ package: blueprint.package, space, id }));
    const access = new ScopeAccess(Annals.hostOf(await local.annals()), scope);
    await access.write(recordOperationCall(destination, records));
  };
