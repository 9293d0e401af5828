import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Annals, Embedder, Scope } from "../../index.ts";
import type { Baseline } from "./baseline.ts";
import { differences, takeCensus } from "./census.ts";
import { type Ending, runChild } from "./child/start.ts";
import type { Kill, Task, Work } from "./child/task.ts";
import { closing, openForDrill } from "./engine.ts";
import { wordsOnDisk } from "./files.ts";
import { auditFaults, missingWrites, revivals, unindexed, unrecalled } from "./invariants.ts";
import type { Random } from "./random.ts";
import { expectationsOf, perform, type Write } from "./writes.ts";

export interface Check {
  readonly claim: string;
  readonly ok: boolean;
  /** What was found instead. */
  readonly detail?: string;
}

interface Recovery {
  /** A write that was never acknowledged, and so may or may not have landed. */
  readonly inDoubt?: Write | undefined;
  readonly embedder?: Embedder;
  /** Runs as soon as the store is open, before background work is waited for. */
  readonly mend?: (annals: Annals, scope: Scope) => Promise<void>;
}

const MAX_FAULTS_SHOWN = 3;
/** The key guards a scratch file for seconds, under a passphrase that is random. */
const WORK_FACTOR = 10;

/** One run of one drill: its own copy of the store, what was written to it, and what was checked. */
export class Trial {
  readonly baseline: Baseline;
  readonly folder: string;
  readonly store: string;
  readonly random: Random;
  readonly passphrase: string = crypto.randomUUID();
  readonly acknowledged: Write[];
  recoveryMs = 0;
  readonly #signal: AbortSignal;
  readonly #checks = new Map<string, Check>();
  #children = 0;

  constructor(baseline: Baseline, folder: string, random: Random, signal: AbortSignal) {
    this.baseline = baseline;
    this.folder = folder;
    this.store = join(folder, "store");
    this.random = random;
    this.acknowledged = [...baseline.writes];
    this.#signal = signal;
  }

  get checks(): Check[] {
    return [...this.#checks.values()];
  }

  /** A claim that is checked more than once is listed once, and keeps its first failure. */
  check(claim: string, faults: readonly string[]): void {
    if (this.#checks.get(claim)?.ok === false) return;
    const detail = faults.slice(0, MAX_FAULTS_SHOWN).join("; ");
    this.#checks.set(
      claim,
      faults.length === 0 ? { claim, ok: true } : { claim, ok: false, detail },
    );
  }

  expect(claim: string, holds: boolean, otherwise: string): void {
    this.check(claim, holds ? [] : [otherwise]);
  }

  async timed<Result>(work: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    return work().finally(() => (this.recoveryMs += performance.now() - began));
  }

  open<Result>(use: (annals: Annals, scope: Scope) => Promise<Result>, store = this.store) {
    return this.#using(openForDrill(store, this.baseline.now), use);
  }

  async write(scope: Scope, writes: readonly Write[]): Promise<void> {
    for (const write of writes) {
      await perform(scope, write);
      this.acknowledged.push(write);
    }
  }

  async backUp(annals: Annals): Promise<string> {
    const file = join(this.folder, "backup.age");
    const bytes = annals.backup({ passphrase: this.passphrase, workFactor: WORK_FACTOR });
    await writeFile(file, bytes, { mode: 0o600 });
    return file;
  }

  child(work: Work, details: Partial<Task> = {}, signal = this.#signal): Promise<Ending> {
    const { now, keys } = this.baseline;
    const journal = join(this.folder, `${this.#children++}.journal`);
    const task = { store: this.store, now, keys, journal, work, ...details };
    return runChild(task, AbortSignal.any([signal, this.#signal]));
  }

  async kill(work: Work, kill: Kill, store = this.store): Promise<Ending> {
    const ending = await this.child(work, { kill, store });
    this.expect(
      "SIGKILL landed in the middle of the work",
      ending.wasKilled,
      "the work ended first",
    );
    return ending;
  }

  /** Opens the store as the next run would, and checks the writes before and after it catches up. */
  async recover({ inDoubt, embedder, mend }: Recovery = {}): Promise<void> {
    const opening = this.timed(() => openForDrill(this.store, this.baseline.now, embedder));
    await this.#using(opening, async (annals, scope) => {
      await this.checkWrites(scope, inDoubt);
      await mend?.(annals, scope);
      await this.timed(() => annals.idle());
      await this.checkWrites(scope);
      this.check("the indexes are complete, and find what was written", [
        ...(await unindexed(annals)),
        ...(await unrecalled(scope, expectationsOf(this.acknowledged))),
      ]);
      const audit = await annals.audit({ head: this.baseline.head });
      this.check("the audit passes, against a head saved before", auditFaults(audit));
    });
    await this.#checkWhatIsKept();
  }

  async checkWrites(scope: Scope, inDoubt?: Write): Promise<void> {
    const unsure = inDoubt && "target" in inDoubt ? inDoubt.target : undefined;
    const expected = expectationsOf(this.acknowledged).filter(({ id }) => id !== unsure);
    this.check("every acknowledged write is there", await missingWrites(scope, expected));
    this.check("nothing retired or erased is back", await revivals(scope, expected));
  }

  async #checkWhatIsKept(): Promise<void> {
    const { now, keys, census } = this.baseline;
    const opening = openForDrill(this.store, now, false);
    const after = await this.#using(opening, (annals) => takeCensus(annals, keys));
    this.check("what the store held before is unchanged", differences(census, after));

    const erased = expectationsOf(this.acknowledged).filter(({ state }) => state === "erased");
    const found = await wordsOnDisk(
      this.store,
      erased.map(({ id }) => id),
    );
    this.check(
      "erased text is gone from the files",
      found.map((word) => `${word} is on disk`),
    );
  }

  #using<Result>(opening: Promise<Annals>, use: (annals: Annals, scope: Scope) => Promise<Result>) {
    return closing(opening, (annals) => {
      this.#signal.throwIfAborted();
      // Closing ends whatever is being waited for.
      const interrupt = () => void annals.close().catch(() => {});
      this.#signal.addEventListener("abort", interrupt);
      return use(annals, annals.scope(this.baseline.keys)).finally(() =>
        this.#signal.removeEventListener("abort", interrupt),
      );
    });
  }
}
