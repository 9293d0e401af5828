/**
 * The steps that decide what to keep. Each runs in the background and only proposes: the engine
 * checks what it returns, and records it as events. No text that a step is given holds a secret.
 * A step that rejects is retried, and then recorded as failed.
 */

export interface StepOptions {
  readonly signal: AbortSignal;
}

/** Anything that is given the user's text. */
export interface Recipient {
  /** Where it sends that text, if off the device. Each call is then listed by `scope.egress()`. */
  readonly destination?: string | undefined;
}

/** A language model. The reply may be the JSON value that `schema` describes, or text that holds it. */
export interface Model extends Recipient {
  /** Recorded with what it decides. */
  readonly id?: string;
  generate(request: ModelRequest): Promise<unknown>;
}

export interface ModelRequest extends StepOptions {
  readonly system: string;
  readonly prompt: string;
  /** A JSON Schema. */
  readonly schema: Readonly<Record<string, unknown>>;
}

/** ISO 8601, as precise as the words were: a year, a month, a day or an instant. */
export interface Dates {
  readonly occurredAt?: string | undefined;
  readonly validFrom?: string | undefined;
  readonly validTo?: string | undefined;
}

export interface Turn {
  readonly role: "user" | "assistant";
  readonly author?: string | undefined;
  readonly text: string;
}

/** Finds what is worth keeping in one message from the user. */
export interface Extractor extends Recipient {
  readonly id: string;
  extract(utterance: Utterance, options: StepOptions): Promise<readonly Finding[]>;
}

export interface Utterance {
  /** The user's own words, without code, pasted text or recalled memories. */
  readonly text: string;
  readonly author?: string | undefined;
  /** With the offset that it was said in, if the host gave one. */
  readonly saidAt: string;
  readonly timeZone?: string | undefined;
  /** The few turns before it, oldest first. They explain it, and are not to be learned from. */
  readonly before: readonly Turn[];
}

export type Finding = Fact | ForgetRequest;

export interface Fact extends Dates {
  readonly type: "fact";
  /** Short and self-contained. "I" is whoever said it. */
  readonly text: string;
  /** The words of the message that it rests on, exactly. */
  readonly quote?: string | undefined;
  /** `instruction`, `constraint`, `identity`, `preference`, `project`, `relationship`, `event` or `fact`. */
  readonly kind?: string | undefined;
  readonly entities?: readonly string[] | undefined;
  /** Present when the user says that something earlier was wrong: words for that, or "" if none. */
  readonly corrects?: string | undefined;
}

export interface ForgetRequest {
  readonly type: "forget";
  /** Words for what to forget, or "" for what was just said. */
  readonly about: string;
  /** The request, exactly as it stands in the message. */
  readonly quote: string;
}

/** Says how a new memory stands to at most eight similar ones by the same author. */
export interface Judge extends Recipient {
  readonly id: string;
  /** A candidate without a verdict is unrelated. */
  judge(hearing: Hearing, options: StepOptions): Promise<readonly Verdict[]>;
}

export interface Claim extends Dates {
  readonly text: string;
  readonly kind: string;
  readonly saidAt?: string | undefined;
  /** From another assistant's memory, which may call the user by name or drop the subject. */
  readonly isImported: boolean;
}

export interface Hearing {
  readonly memory: Claim;
  /** Present when the memory was said as a correction: words for what was wrong, or "". */
  readonly corrects?: string | undefined;
  readonly candidates: readonly Candidate[];
}

export interface Candidate extends Claim {
  /** Whether it comes before the new memory. An import can bring statements older than those held. */
  readonly isOlder: boolean;
  /** The cosine of the two texts, if there is an embedder. */
  readonly similarity?: number | undefined;
}

export interface Verdict {
  /** An index into `candidates`. */
  readonly candidate: number;
  /**
   * `duplicate`: the later says all that the earlier does. `update`: the earlier was true, and the
   * later replaces it. Both retire the earlier one. `contradiction` keeps both, and flags them.
   */
  readonly kind: "duplicate" | "update" | "contradiction" | "unrelated";
  readonly reason: string;
}

/** Writes the profile's lines and conversations' summaries. */
export interface Summariser extends Recipient {
  readonly id: string;
  /** In place of `destination`, for one that sends the profile's memories and no conversation. */
  readonly profileDestination?: string | undefined;
  /** A memory that no line cites keeps a line of its own. */
  profile(
    memories: readonly Claim[],
    options: ProfileStepOptions,
  ): Promise<readonly ProposedLine[]>;
  /** A few sentences, or "" if there is nothing to say. */
  conversation(conversation: Transcript, options: StepOptions): Promise<string>;
}

export interface ProfileStepOptions extends StepOptions {
  /** The lines of the present profile that rest wholly on `memories`. None on a refresh. */
  readonly current?: readonly ProposedLine[] | undefined;
}

/** The three steps as they run with no language model. */
export interface OnDeviceSteps {
  readonly extractor: Extractor;
  readonly judge: Judge;
  readonly summariser: Summariser;
  close(): Promise<void>;
}

export interface ProposedLine {
  readonly text: string;
  /** Indexes into `memories`. */
  readonly cites: readonly number[];
}

export interface Transcript {
  readonly title?: string | undefined;
  readonly turns: readonly Turn[];
}
