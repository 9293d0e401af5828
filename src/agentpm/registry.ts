/** Finds a provider by its id: an object given in code, or else the config's process. */
import { resolve } from "node:path";
import { fileError, resolveInside } from "../adapters/agentpm/files.ts";
import type { Implementation } from "../adapters/agentpm/workspace/config.ts";
import type { Layout } from "../adapters/agentpm/workspace/index.ts";
import { quoted } from "../domain/text.ts";
import { once, workspaceClosed } from "./lifetime.ts";
import type { Providers } from "./options.ts";
import * as Reach from "./providers.ts";
import { withTimeLimit } from "./time-limit.ts";

type Role = keyof Providers;
type Provider<R extends Role> = NonNullable<Providers[R]>[string];
type Process = Extract<Implementation, { type: "process" }>;

const STARTUP_TIMEOUT_MS = 15_000;
const REQUEST_TIMEOUT_MS = 120_000;

const ROLES: {
  [R in Role]: {
    readonly section: string;
    launched(launch: Reach.ProcessLaunch): Provider<R> & Reach.Closable;
    given(provider: Provider<R>, id: string, timeoutMs: number): Provider<R>;
  };
} = {
  memory: {
    section: "memory.runtimes",
    launched: Reach.processMemory,
    given: (runtime, id, ms) => withTimeLimit(Reach.checkedMemory(runtime, id), id, ms),
  },
  knowledge: {
    section: "knowledge.runtimes",
    launched: Reach.processKnowledge,
    given: (runtime, id, ms) => withTimeLimit(Reach.checkedKnowledge(runtime, id), id, ms),
  },
  embeddings: {
    section: "providers.embeddings",
    launched: Reach.processEmbeddings,
    given: (provider, id, ms) => withTimeLimit(Reach.checkedEmbeddings(provider, id), id, ms),
  },
  // An operation limits its model's time, and checks what it writes.
  models: { section: "providers.models", launched: Reach.processModel, given: (model) => model },
};

export const own = <T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined =>
  map && Object.hasOwn(map, key) ? map[key] : undefined;

export class Registry {
  readonly #layout: Layout;
  readonly #given: Providers;
  readonly #found = new Map<string, () => Promise<unknown>>();
  readonly #processes: Reach.Closable[] = [];
  #isClosed = false;

  constructor(layout: Layout, given: Providers = {}) {
    this.#layout = layout;
    this.#given = given;
  }

  has(role: Role, id: string): boolean {
    return (this.#inCode(role, id) ?? this.#configured(role, id)) !== undefined;
  }

  /** It is started by its own `initialize`. */
  get<R extends Role>(role: R, id: string): Promise<Provider<R>> {
    const key = `${role} ${id}`;
    const find = this.#found.get(key) ?? once(() => this.#find(role, id));
    this.#found.set(key, find);
    return find() as Promise<Provider<R>>;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#processes.map((provider) => provider.close()));
  }

  async #find<R extends Role>(role: R, id: string): Promise<Provider<R>> {
    const [given, configured] = [this.#inCode(role, id), this.#configured(role, id)];
    if (given)
      return ROLES[role].given(given, id, configured?.request_timeout_ms ?? REQUEST_TIMEOUT_MS);
    if (configured?.type !== "process") {
      const inCode = `give it in code, as providers.${role}[${quoted(id)}]`;
      throw fileError(
        { ...this.#layout.config.file, code: "package_unavailable" },
        [...ROLES[role].section.split("."), id],
        configured ? `is of type host, so ${inCode}.` : `is missing. Add it, or ${inCode}.`,
      );
    }
    const launch = await launchOf(this.#layout.root, id, configured);
    if (this.#isClosed) throw workspaceClosed();
    const provider = ROLES[role].launched(launch);
    this.#processes.push(provider);
    return provider;
  }

  #inCode<R extends Role>(role: R, id: string): Provider<R> | undefined {
    return own<unknown>(this.#given[role], id) as Provider<R> | undefined;
  }

  #configured(role: Role, id: string): Implementation | undefined {
    const { memory, knowledge, providers } = this.#layout.config;
    const sections = { memory: memory?.runtimes, knowledge: knowledge?.runtimes, ...providers };
    return own(sections[role], id)?.implementation;
  }
}

async function launchOf(root: string, id: string, entry: Process): Promise<Reach.ProcessLaunch> {
  const { command, args = [], cwd = ".", env = [], restart } = entry;
  return {
    registryId: id,
    // A bare name is looked for on the PATH.
    command: /[/\\]/.test(command) ? resolve(root, command) : command,
    args,
    cwd: await resolveInside(root, cwd, { code: "package_unavailable" }),
    env,
    startupTimeoutMs: entry.startup_timeout_ms ?? STARTUP_TIMEOUT_MS,
    requestTimeoutMs: entry.request_timeout_ms ?? REQUEST_TIMEOUT_MS,
    restart: { maxAttempts: restart?.max_attempts ?? 1, backoffMs: restart?.backoff_ms ?? 250 },
  };
}
