/** A path to a file or folder, a `Blob` or `File`, or a stream of bytes. */
export type ImportSource = string | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

/** Reads sources into items, one at a time, so that memory use does not grow with their size. */
export type Importer = (
  sources: readonly ImportSource[],
  options: ImporterOptions,
) => AsyncIterable<ImportItem>;

export interface ImporterOptions {
  readonly signal?: AbortSignal | undefined;
  readonly maxUnpackedBytes: number;
  /** Whose records to read. Sources that hold several users are refused without it. */
  readonly sourceUser?: string | undefined;
  /** Called as input is consumed. The total is unknown for a stream. */
  readonly onBytes?: (read: number, total: number | undefined) => void;
}

export type ImportItem =
  | ImportedConversation
  | ImportedMemory
  | ImportedEvent
  | { readonly type: "skipped"; readonly name: string }
  | ({ readonly type: "problem" } & ImportProblem);

export interface ImportedConversation {
  readonly type: "conversation";
  readonly id: string;
  readonly title?: string;
  /** The active branch, oldest first, without messages that have no text. May be empty. */
  readonly messages: readonly ImportedMessage[];
  readonly offBranchMessages: number;
  /** Present when the user had kept the conversation out of the assistant's memory. */
  readonly learn?: false;
}

export interface ImportedMessage {
  readonly id: string;
  readonly role: "user" | "assistant";
  /** Empty when the message holds only attachments. */
  readonly content: string;
  readonly at?: string;
  /** A file whose contents were not exported has a name and no text. */
  readonly attachments?: readonly { readonly name: string; readonly text?: string }[];
}

export interface ImportedMemory {
  readonly type: "memory";
  readonly text: string;
  /** Tells apart equal texts that mean different things, such as one line in two projects. */
  readonly context?: string;
  /** Absent when the source does not say; such a memory ranks oldest. */
  readonly saidAt?: string;
  /** The source's own id, under which a later export may bring other words. */
  readonly sourceId?: string;
  readonly validTo?: string;
  /** Present when the source keeps it only as history: since when, and its successor's `sourceId`. */
  readonly ended?: { readonly at?: string; readonly by?: string };
  readonly entities?: readonly string[];
  readonly metadata?: Readonly<Record<string, string | number | boolean>>;
}

/** One line of an Annals export, parsed but not yet verified. */
export interface ImportedEvent {
  readonly type: "event";
  readonly file: string;
  readonly line: number;
  readonly envelope: unknown;
  readonly body: unknown;
}

/** Something that an import could not take. The rest of the import goes on. */
export interface ImportProblem {
  readonly code:
    | "truncated"
    | "damaged"
    | "unrecognised"
    | "index_only"
    | "missing_part"
    | "invalid_item"
    | "too_large";
  readonly message: string;
  readonly file?: string;
}
