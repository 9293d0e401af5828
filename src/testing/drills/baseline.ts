import { join } from "node:path";
import type { Annals, Audit, ScopeKeys } from "../../index.ts";
import { type Census, takeCensus } from "./census.ts";
import { runChild } from "./child/start.ts";
import { openDiary, TURNS_PER_DIGEST } from "./diary.ts";
import { closing, openForDrill } from "./engine.ts";
import { Random } from "./random.ts";
import { mixedWrites, perform, statement, type Write } from "./writes.ts";

/** The store that every drill starts from a copy of, and what is known about it. */
export interface Baseline {
  readonly store: string;
  readonly now: number;
  /** The drills write here alone, so that every other scope must stay just as it is. */
  readonly keys: ScopeKeys;
  readonly writes: readonly Write[];
  readonly census: Census;
  readonly head: string;
}

interface Request {
  readonly scratch: string;
  readonly original: string | undefined;
  readonly seed: number;
  readonly signal: AbortSignal;
}

export async function prepareBaseline({
  scratch,
  original,
  seed,
  signal,
}: Request): Promise<Baseline> {
  const random = new Random(seed, "baseline");
  const [store, now] = [join(scratch, "baseline"), Date.now()];
  const keys = { drill: random.word() };
  const writes = mixedWrites(random, 3);
  if (original !== undefined) {
    const journal = join(scratch, "copy.journal");
    await runChild({ store, now, keys, journal, work: { kind: "copy", original } }, signal);
  }

  const { head } = await closing(openForDrill(store, now), async (annals) => {
    signal.addEventListener("abort", () => void annals.close().catch(() => {}), { once: true });
    if (original === undefined) await generate(annals, random);
    else sound(await annals.audit());
    for (const write of writes) await perform(annals.scope(keys), write);
    await annals.idle();
    return sound(await annals.audit());
  });
  const census = await closing(openForDrill(store, now, false), (annals) =>
    takeCensus(annals, keys),
  );
  return { store, now, keys, writes, census, head };
}

function sound(audit: Audit): Audit {
  const [problem] = audit.problems;
  if (problem) throw new Error(`The store fails its audit. ${problem.message}`);
  return audit;
}

async function generate(annals: Annals, random: Random): Promise<void> {
  for (const user of ["ana", "ben"]) {
    const scope = annals.scope({ user });
    for (const write of mixedWrites(random, 3)) await perform(scope, write);
    const messages = Array.from({ length: 60 }, (_, turn) => ({
      role: turn % 2 === 0 ? ("user" as const) : ("assistant" as const),
      content: statement(random).text,
    }));
    await scope.observe({ conversation: "chat", title: "Notes", messages });
  }
  const diary = await openDiary(annals, { drill: "generated" });
  for (let turn = 0; turn < TURNS_PER_DIGEST + 2; turn++)
    await diary.add({ turn, word: random.word() });
}
