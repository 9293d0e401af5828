import type { ImportProgress, ImportReport } from "../../../index.ts";
import { codeOf } from "../words/errors.ts";
import type { Session } from "./session.ts";

interface SourceUser {
  id: string;
  name: string | undefined;
}

export type ImportState =
  | { stage: "idle" }
  | { stage: "running" | "cancelled"; files: string[]; progress?: ImportProgress }
  | { stage: "done"; files: string[]; report: ImportReport }
  | { stage: "choosing"; files: string[]; sources: File[]; users: SourceUser[] }
  | { stage: "failed"; files: string[]; error: unknown };

/** Those to choose from, if the import was refused for holding several. */
function usersNamedBy(error: unknown): SourceUser[] {
  const { users, names }: { users?: unknown; names?: object } = Object(Object(error).details);
  if (!Array.isArray(users)) return [];
  const nameOf = new Map<string, string>(Object.entries(names ?? {}));
  return users.map(String).map((id) => ({ id, name: nameOf.get(id) }));
}

/** An import, which carries on while the person looks at other views. Fires `change`. */
export class Importing extends EventTarget {
  state: ImportState = { stage: "idle" };
  readonly #session: Session;
  #abort: AbortController | undefined;

  constructor(session: Session) {
    super();
    this.#session = session;
  }

  get isRunning(): boolean {
    return this.state.stage === "running";
  }

  async start(sources: File[], sourceUser?: string): Promise<void> {
    if (this.isRunning || sources.length === 0) return;
    const files = sources.map(({ name }) => name);
    const { signal } = (this.#abort = new AbortController());
    const onProgress = (progress: ImportProgress) => {
      if (this.isRunning) this.#become({ stage: "running", files, progress });
    };
    this.#become({ stage: "running", files });
    try {
      const report = await this.#session.scope.import(sources, { signal, onProgress, sourceUser });
      this.#become({ stage: "done", files, report });
    } catch (error) {
      const isCancelled = signal.aborted || codeOf(error) === "cancelled";
      const users = usersNamedBy(error);
      if (isCancelled) this.#become({ stage: "cancelled", files });
      else if (users.length > 0) this.#become({ stage: "choosing", files, sources, users });
      else this.#become({ stage: "failed", files, error });
    }
    this.#session.changes.tell("memories");
  }

  /** Drops the last report, which names files. */
  clear(): void {
    if (!this.isRunning) this.#become({ stage: "idle" });
  }

  cancel(): void {
    this.#abort?.abort();
  }

  #become(state: ImportState): void {
    this.state = state;
    this.dispatchEvent(new Event("change"));
  }
}
