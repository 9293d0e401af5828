/** The engines that share one store on one device. All of it is a hint: correctness rests on the log. */
export interface Tabs {
  /**
   * Waits in line for the lead, or with `seize` takes it. It is held until `signal` aborts or
   * another seizes it, and the promise settles then.
   */
  lead(options: { seize: boolean; signal: AbortSignal; onGranted: () => void }): Promise<void>;
  /** To every other tab. The message is copied as by `structuredClone`. */
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): () => void;
  /** Says when this tab is about to stop running, and when it runs again. */
  watchSleep(listener: (isAsleep: boolean) => void): () => void;
  close(): void;
}

/** Which engine does the background work, and how the others reach it. */
export interface Leadership {
  readonly isLeader: boolean;
  /** Whether it leads, or the leader is set up for other work than its own. */
  readonly isOnDuty: boolean;
  /** Called whenever either changes. */
  onChange(listener: (isLeader: boolean) => void): () => void;
  /**
   * Makes a task that runs in whichever engine leads; every engine must define the same ones. A
   * call is made again if the leader changes before it answers, so the task must be safe to repeat.
   */
  atLeader<Args extends unknown[], Reply>(
    name: string,
    task: (...args: Args) => Promise<Reply>,
  ): (...args: Args) => Promise<Reply>;
}
