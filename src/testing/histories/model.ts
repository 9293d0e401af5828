/**
 * What one scope should hold. It imports nothing, and has no log, index or order: only sets that
 * grow, from which retirement and erasure are worked out afresh. A merge is their union.
 */

/** A command whose memories and messages are named. */
export type Action =
  | { act: "observe"; name: string; text: string; conversation: string }
  | { act: "remember"; name: string; text: string; source?: MessageName | undefined }
  | { act: "correct"; name: string; text: string; target: string; as: "correction" | "update" }
  | { act: "reinstate"; name: string; target: string }
  | { act: "resolve"; name: string; target: string; over: string }
  | { act: "forget"; target: string; sources: boolean }
  | ({ act: "forgetMessage" } & MessageName)
  | { act: "forgetConversation"; conversation: string }
  | { act: "forgetAll" };

export interface MessageName {
  readonly conversation: string;
  readonly messageId: string;
}

export interface Prediction {
  /** `done`, or the code of a refusal. Any of these is right. */
  readonly outcomes: readonly string[];
  readonly next: ReferenceModel;
}

interface Item {
  readonly name: string;
  readonly text: string;
}

interface ModelMemory extends Item {
  readonly source?: string | undefined;
  /** The memory that it reinstates or keeps. */
  readonly copies?: string | undefined;
  /** The memory that it corrects, updates or prevails over. */
  readonly replaces?: string | undefined;
}

interface ModelMessage extends Item {
  readonly conversation: string;
  /** A conversation that goes on after it was forgotten is a new thread. */
  readonly thread: string;
}

interface Contents {
  readonly memories: readonly ModelMemory[];
  readonly messages: readonly ModelMessage[];
  /** Names of memories, messages and threads. */
  readonly forgotten: readonly string[];
}

export const learnedName = (text: string): string => `learned: ${text}`;

const byName = <T extends Item>(items: readonly T[]): T[] => [
  ...new Map(items.map((item) => [item.name, item])).values(),
];

/**
 * @example
 * const { next } = new ReferenceModel().predict({ act: "remember", name: "m1", text: "Has a cat" });
 * next.statusOf("m1"); // "current"
 */
export class ReferenceModel implements Contents {
  readonly memories: Contents["memories"];
  readonly messages: Contents["messages"];
  readonly forgotten: Contents["forgotten"];
  readonly erased: ReadonlySet<string>;

  constructor({ memories = [], messages = [], forgotten = [] }: Partial<Contents> = {}) {
    this.memories = byName(memories);
    this.messages = byName(messages);
    this.forgotten = [...new Set(forgotten)];
    this.erased = this.#reachOf(this.forgotten);
  }

  merge({ memories = [], messages = [], forgotten = [] }: Partial<Contents>): ReferenceModel {
    return new ReferenceModel({
      memories: [...this.memories, ...memories],
      messages: [...this.messages, ...messages],
      forgotten: [...this.forgotten, ...forgotten],
    });
  }

  /** @internal After an extractor has found each message to be one fact. */
  learn(): ReferenceModel {
    const memories = this.messages
      .filter(({ name }) => !this.isSilenced(name))
      .map(({ name, text }) => ({ name: learnedName(text), text, source: name }));
    return this.merge({ memories });
  }

  statusOf(name: string): "current" | "retired" | "erased" {
    if (this.erased.has(name)) return "erased";
    const isRetired = this.memories.some((next) => next.copies === name || next.replaces === name);
    return isRetired ? "retired" : "current";
  }

  /** Whether a message is erased, or was the source of a memory that is. */
  isSilenced(message: string): boolean {
    return (
      this.erased.has(message) ||
      this.memories.some(({ name, source }) => source === message && this.erased.has(name))
    );
  }

  /** @internal Whether an id leads to one copy. Where merged stores made several, the engine chooses. */
  hasOneStandingCopy(name: string): boolean {
    const [copy, ...others] = this.#copiesOf(name);
    if (!copy) return true;
    // Each store that learned a fact holds its own twin of it, and only one of those was copied.
    const isTwinned = name.startsWith(learnedName(""));
    return others.length === 0 && !isTwinned && this.hasOneStandingCopy(copy.name);
  }

  predict(action: Action): Prediction {
    const add = (added: Partial<Contents>) => ({ outcomes: ["done"], next: this.merge(added) });
    const unchanged = (...outcomes: string[]) => ({ outcomes, next: this });
    const forget = (forgotten: string[]) => {
      const prediction = add({ forgotten });
      return prediction.next.erased.size > this.erased.size ? prediction : unchanged("done");
    };

    switch (action.act) {
      case "observe":
        return add({ messages: [{ ...action, thread: this.#threadOf(action.conversation) }] });
      case "remember": {
        const source = action.source?.messageId;
        if (source !== undefined && this.isSilenced(source)) return unchanged("forgotten");
        return add({ memories: [{ name: action.name, text: action.text, source }] });
      }
      case "correct": {
        const { name: replaces, status } = this.#standing(action.target);
        if (status === "erased") return unchanged("forgotten");
        if (status === "retired") return unchanged("already_retired");
        return add({ memories: [{ name: action.name, text: action.text, replaces }] });
      }
      case "reinstate": {
        const { name: copies, text, status } = this.#standing(action.target);
        if (status !== "retired") return unchanged(status === "erased" ? "forgotten" : "done");
        return add({ memories: [{ name: action.name, text, copies }] });
      }
      case "resolve": {
        const [keep, over] = [this.#standing(action.target), this.#standing(action.over)];
        if (keep.status === "erased" || over.status === "erased") return unchanged("forgotten");
        if (keep.name === over.name) return unchanged("invalid_input");
        if (keep.status === "retired") return unchanged("already_retired");
        // It is done already if the kept side is what retired the other.
        if (over.status === "retired") return unchanged("already_retired", "done");
        const kept = { name: action.name, text: keep.text, copies: keep.name, replaces: over.name };
        return add({ memories: [kept] });
      }
      case "forget": {
        const reach = this.#reachOf(action.sources ? [action.target] : []);
        const sources = this.memories.flatMap(({ name, source }) =>
          source !== undefined && reach.has(name) ? [source] : [],
        );
        return forget([action.target, ...sources]);
      }
      case "forgetMessage":
        return forget([action.messageId]);
      case "forgetConversation":
        return this.messages.some(({ conversation }) => conversation === action.conversation)
          ? forget([this.#threadOf(action.conversation)])
          : unchanged("not_found");
      case "forgetAll":
        return forget([
          ...this.memories.map(({ name }) => name).filter((name) => !this.erased.has(name)),
          ...this.messages.map(({ thread }) => thread),
        ]);
    }
  }

  #copiesOf(name: string): ModelMemory[] {
    return this.erased.has(name) ? [] : this.memories.filter(({ copies }) => copies === name);
  }

  /** Hosts keep ids, so that of a memory which was copied stands for the copy. */
  #standing(name: string): Item & { status: string } {
    const [copy] = this.#copiesOf(name);
    if (copy) return this.#standing(copy.name);
    const memory = this.memories.find((each) => each.name === name);
    if (!memory) throw new Error(`The model has no memory named ${name}.`);
    return { ...memory, status: this.statusOf(name) };
  }

  #threadOf(conversation: string): string {
    let generation = 0;
    while (this.forgotten.includes(`${conversation}#${generation}`)) generation++;
    return `${conversation}#${generation}`;
  }

  #reachOf(targets: readonly string[]): Set<string> {
    const named = new Set(targets);
    const reach = new Set<string>();
    for (const { name, thread } of this.messages) {
      if (named.has(thread)) reach.add(thread);
      if (named.has(thread) || named.has(name)) reach.add(name);
    }
    for (const { name, source } of this.memories) {
      if (named.has(name) || (source !== undefined && reach.has(source))) reach.add(name);
    }
    // A Set visits what is added while it is iterated. First copies, both ways…
    for (const erased of reach) {
      for (const { name, copies } of this.memories) {
        if (copies === erased) reach.add(name);
        if (name === erased && copies !== undefined) reach.add(copies);
      }
    }
    // …then earlier versions, but not what the user has since made of those.
    for (const erased of reach) {
      const { copies, replaces } = this.memories.find(({ name }) => name === erased) ?? {};
      for (const older of [copies, replaces]) if (older !== undefined) reach.add(older);
    }
    return reach;
  }
}
