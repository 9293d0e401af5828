/** How to run a provider, and how long to bear with it. */
export interface ProcessLaunch {
  /** Its id in the configuration. */
  readonly registryId: string;
  /** Run without a shell. */
  readonly command: string;
  readonly args: readonly string[];
  /** Absolute. */
  readonly cwd: string;
  /** The names of the variables that it is given, besides a minimal baseline. */
  readonly env: readonly string[];
  readonly startupTimeoutMs: number;
  readonly requestTimeoutMs: number;
  /** `maxAttempts` counts restarts in a row, with no request answered between them. */
  readonly restart: { readonly maxAttempts: number; readonly backoffMs: number };
  /** Is given each line of its stderr, made safe to print. */
  readonly onLog?: ((line: string) => void) | undefined;
}

interface ProcessListener {
  line(text: string): void;
  /** It is of no more use. `what` completes "The provider …". */
  fault(what: string): void;
}

export interface RunningProcess {
  send(line: string): void;
  /** The end of its stderr. */
  lastLog(): string;
  /** Ends its input, and after `graceMs` kills it and all that it started. Resolves once it is gone. */
  stop(graceMs: number): Promise<void>;
}

/** Never throws, and calls the listener only after it has returned. */
export type StartProcess = (launch: ProcessLaunch, listener: ProcessListener) => RunningProcess;
