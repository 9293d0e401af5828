/** What `annals/agentpm` takes. Unknown options are refused, so a scope is never ignored. */
import type { Generate } from "../actors/lifecycle/index.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import type { EmbeddingProvider, KnowledgeRuntime } from "../domain/ports/knowledge-runtime.ts";
import type { Model } from "../domain/ports/learning.ts";
import type {
  Json,
  JsonObject,
  MemoryRuntime,
  RetrievalMode,
  WriteOperation,
} from "../domain/ports/memory-runtime.ts";
import type { OpenOptions } from "../options.ts";

/** Lets a caller pass `undefined` for an option, whatever their compiler's settings. */
type Optional<T> = { readonly [K in keyof T]?: T[K] | undefined };

export type WorkspaceOptions = Pick<OpenOptions, "clock" | "limits"> &
  Optional<{
    /** The folder that holds `.agentpm/`. The default is the working folder. */
    root: string;
    /** A file to read in place of `agentpm.harness.json`, or what such a file would hold. */
    config: string | JsonObject;
    /** Values for the packages' scope keys, over the config's. */
    scopes: ScopeKeys;
    /** Where the built-in runtime keeps records, in place of `runtime.state_dir`. */
    store: OpenOptions["store"];
    /** Writes the output of operations, in place of the config's model. `false` uses none. */
    model: Model | false;
    /** Does the same without a model. */
    generate: Generate;
    providers: Providers;
  }>;

/** By the id that the config knows them by. One given here takes the place of the config's entry. */
export type Providers = Optional<{
  memory: Readonly<Record<string, MemoryRuntime>>;
  knowledge: Readonly<Record<string, KnowledgeRuntime>>;
  embeddings: Readonly<Record<string, EmbeddingProvider>>;
  models: Readonly<Record<string, Model>>;
}>;

export type PreflightOptions = Optional<{
  /** Only what this phase reaches. The default is every binding. */
  phase: string;
  /** Over the workspace's. */
  scopes: ScopeKeys;
}>;

export type PhaseOptions = Optional<{
  /** Over the workspace's. */
  scopes: ScopeKeys;
  /** `false` leaves the operations that are due for a later phase. */
  runDue: boolean;
}>;

export type CountOptions = Optional<{
  /** Only records of this type. */
  type: string;
}>;

export type ReadOptions = CountOptions &
  Optional<{
    /** The default follows from the other options, and from the modes that the space declares. */
    mode: RetrievalMode;
    id: string;
    /** Values that the content must hold, by their dotted paths. */
    filter: JsonObject;
    query: string;
    limit: number;
  }>;

export type WriteInput = Optional<{
  content: Json;
  /** May be left out if the space takes one type. */
  type: string;
  /** The default is `update` with an id, `upsert` for a document, and otherwise `create`. */
  operation: WriteOperation;
  id: string;
}>;

export type RecordExportOptions = Optional<{
  /** The default is every bound space. */
  spaces: readonly string[];
}>;

/** Each defaults to what the package's manifest says. */
export type QueryOptions = Optional<{
  limit: number;
  /** The lowest score to return. */
  threshold: number;
  citations: boolean;
}>;
