/** The parts of PGlite's runtime that are reached into here. Its version is pinned, and tests cover each. */
/* oxlint-disable no-underscore-dangle -- The names are Emscripten's. */

interface Stream {
  readonly path: string;
  /** The system's own descriptor, for a file on disk. */
  readonly nfd?: number;
  readonly node: { readonly mode: number };
}

export interface Runtime {
  readonly FS: {
    readonly streams: readonly (Stream | null)[];
    close(stream: Stream): void;
    isDir(mode: number): boolean;
  };
  readonly NODEFS: {
    tryFSOperation(operation: () => void): void;
    readonly stream_ops: {
      fsync?: (stream: Stream) => number;
      write: (stream: Stream, heap: Int8Array, start: number, length: number, at: number) => number;
    };
  };
  _PostgresMainLoopOnce: () => void;
  _PostgresMainLongJmp: () => void;
  _PostgresSendReadyForQueryIfNecessary: () => void;
  stackRestore: (pointer: number) => void;
  _clear_setitimer?: () => void;
}

/** How Postgres leaves its main loop for an ordinary error. */
const ERROR_STATUS = 100;

/**
 * PGlite swallows a crash, such as a stack overflow or a PANIC over a failed fsync, and carries on
 * in memory that can no longer be trusted. A commit could then seem to succeed. This makes the call
 * throw what `onCrash` returns, before any more of Postgres runs.
 */
export function watchForCrash(runtime: Runtime, onCrash: (cause: unknown) => Error): void {
  const watched = (step: () => void) => () => {
    const { exitCode } = process;
    try {
      step();
    } catch (cause) {
      if ((Object(cause) as { status?: number }).status === ERROR_STATUS) throw cause;
      const crash = onCrash(cause);
      abandon(runtime);
      // These are what PGlite calls next, from its `catch` and its `finally`.
      runtime.stackRestore = runtime._PostgresSendReadyForQueryIfNecessary = () => {
        throw crash;
      };
      throw crash;
    } finally {
      process.exitCode = exitCode;
    }
  };
  runtime._PostgresMainLoopOnce = watched(runtime._PostgresMainLoopOnce);
  runtime._PostgresMainLongJmp = watched(runtime._PostgresMainLongJmp);
}

/** Lets go of its files and its timer, and writes nothing, as a killed process would. */
export function abandon(runtime: Runtime): void {
  for (const stream of runtime.FS.streams) if (stream?.nfd !== undefined) runtime.FS.close(stream);
  try {
    runtime._clear_setitimer?.();
  } catch {
    // It has exited, and a timer that is left does nothing.
  }
}

/** Emscripten takes Postgres's exit code for the process's own. */
export async function keepingExitCode(work: () => Promise<void>): Promise<void> {
  const { exitCode } = process;
  try {
    await work();
  } finally {
    process.exitCode = exitCode;
  }
}
