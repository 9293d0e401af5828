import { messageOf } from "../../domain/errors.ts";
import type { ProcessLaunch, RunningProcess, StartProcess } from "../../domain/ports/process.ts";
import { quoted } from "../../domain/text.ts";
import { type Frame, frameIn, lineOf, type Outgoing } from "../../domain/wire/frames.ts";
import { printable } from "../../domain/wire/lines.ts";

/** Why a process is of no more use. `what` completes "The provider …". */
export interface Fault {
  readonly what: string;
  readonly wireCode?: string;
}

export type LinkEvent =
  | { readonly type: "answered"; readonly result: unknown }
  | { readonly type: "fault"; readonly fault: Fault };

/** One run of a provider's process. It matches frames to the request in flight. */
export class Link {
  readonly #process: RunningProcess;
  readonly #report: (event: LinkEvent) => void;
  #awaited: string | undefined;
  #isOver = false;

  constructor(start: StartProcess, launch: ProcessLaunch, report: (event: LinkEvent) => void) {
    this.#report = report;
    this.#process = start(launch, {
      line: (text) => this.#read(text),
      fault: (what) => this.#fail({ what }),
    });
  }

  ask(frame: Outgoing): void {
    this.#awaited = frame.id;
    this.#process.send(lineOf(frame));
  }

  /** Nothing is reported from now on. Resolves to the end of its stderr, once it is gone. */
  async stop(graceMs: number): Promise<string> {
    this.#isOver = true;
    await this.#process.stop(graceMs);
    return this.#process.lastLog();
  }

  #read(line: string): void {
    if (this.#isOver) return;
    let frame: Frame;
    try {
      frame = frameIn(line);
    } catch (problem) {
      const what = `printed ${quoted(line)} on stdout, which is no frame (${messageOf(problem)})`;
      return this.#fail({ what: printable(what) });
    }
    const { id, kind, error } = frame;
    if (id === undefined || id !== this.#awaited || kind === "event") return;
    this.#awaited = undefined;
    if (kind === "initialized" || kind === "response")
      return this.#report({ type: "answered", result: frame.result ?? frame.payload });
    if (kind !== "error" || !error)
      return this.#fail({ what: `answered with a bare ${kind} frame` });
    const what = printable(`sent an error frame (${error.code}: ${error.message})`);
    this.#fail({ what, wireCode: error.code });
  }

  #fail(fault: Fault): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#report({ type: "fault", fault });
  }
}
