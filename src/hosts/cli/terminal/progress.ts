import cliProgress, { type SingleBar } from "cli-progress";
import type { Io, Sink } from "../io.ts";

export interface Step {
  readonly label: string;
  /** From 0 to 1. Absent when the end is unknown. */
  readonly fraction?: number | undefined;
  readonly detail: string;
}

/** Work that ends sooner than this is not worth a bar. */
const BAR_AFTER_MS = 400;
const LINE_EVERY_MS = 5000;

/** A bar on a terminal, an occasional line elsewhere, and nothing for quick work. */
export class Progress {
  readonly #stderr: Sink;
  readonly #canDraw: boolean;
  #quietUntil: number;
  #bar: SingleBar | undefined;

  constructor({ stderr, env }: Pick<Io, "stderr" | "env">) {
    this.#stderr = stderr;
    this.#canDraw = stderr.isTTY === true && env.TERM !== "dumb";
    this.#quietUntil = performance.now() + (this.#canDraw ? BAR_AFTER_MS : LINE_EVERY_MS);
  }

  show(step: Step): void {
    if (performance.now() < this.#quietUntil) return;
    if (!this.#canDraw) {
      this.#stderr.write(`${step.label}: ${amountOf(step)}\n`);
      this.#quietUntil = performance.now() + LINE_EVERY_MS;
    } else if (this.#bar) this.#bar.update(step.fraction ?? 0, { step });
    else (this.#bar = this.#newBar()).start(1, step.fraction ?? 0, { step });
  }

  /** Counts the seconds of work that cannot say how far it has come. */
  async during<Result>(label: string, work: Promise<Result>): Promise<Result> {
    const began = performance.now();
    const tick = () =>
      this.show({ label, detail: `${Math.round((performance.now() - began) / 1000)} s` });
    const timer = setInterval(tick, BAR_AFTER_MS);
    try {
      return await work;
    } finally {
      clearInterval(timer);
      this.clear();
    }
  }

  clear(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  #newBar(): SingleBar {
    return new cliProgress.SingleBar(
      {
        stream: this.#stderr,
        barsize: 24,
        clearOnComplete: true,
        // Cuts a long line short, where the default would change the terminal's own wrapping.
        linewrap: true,
        format: (options, { progress }, { step }: { step: Step }) =>
          step.fraction === undefined
            ? `${step.label}  ${step.detail}`
            : `${step.label}  ${cliProgress.Format.BarFormat(progress, options)}  ${amountOf(step)}`,
      },
      cliProgress.Presets.shades_classic,
    );
  }
}

const amountOf = ({ fraction, detail }: Step): string =>
  fraction === undefined ? detail : `${Math.floor(fraction * 100)}%, ${detail}`;
