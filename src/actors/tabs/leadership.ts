import { type ActorRefFrom, createActor } from "xstate";
import { AnnalsError, closed, type ErrorCode, toAnnalsError } from "../../domain/errors.ts";
import type { Leadership, Tabs } from "../../domain/ports/tabs.ts";
import type { Timers } from "../runtime.ts";
import { tabMachine } from "./tab.ts";

interface Call {
  readonly type: "call";
  readonly id: string;
  readonly name: string;
  readonly args: unknown[];
}

type Result =
  | { readonly reply: unknown }
  | { readonly error: { code: ErrorCode; message: string; details: Record<string, unknown> } };

type Message =
  | { readonly type: "ping" }
  | { readonly type: "pong" | "elected"; readonly work: string }
  | Call
  | { readonly type: "result"; readonly id: string; readonly result: Result };

type Task = (...args: never[]) => Promise<unknown>;

/** Elects one of a store's tabs, and carries the others' calls to it. */
export class TabLeadership implements Leadership {
  readonly #tabs: Tabs;
  readonly #newId: () => string;
  readonly #tab: ActorRefFrom<typeof tabMachine>;
  readonly #tasks = new Map<string, Task>();
  readonly #waiting = new Map<string, { call: Call; settle: (result: Result) => void }>();
  readonly #listeners = new Set<(isLeader: boolean) => void>();
  #work = "";
  #isLeader = false;
  #isLeaderDifferent = false;
  /** Counts changes of lead. A task that outlasts its term was cut short, and is not answered. */
  #term = 0;
  #isClosed = false;

  constructor(tabs: Tabs, timers: Timers, newId: () => string) {
    this.#tabs = tabs;
    this.#newId = newId;
    const ping = () => this.#post({ type: "ping" });
    this.#tab = createActor(tabMachine, { input: { tabs, ping }, clock: timers });
  }

  /** Joins the election. Every task must be defined by then. `work` names what this engine would do. */
  start(work: string): void {
    this.#work = work;
    this.#tabs.listen((message) => this.#receive(message as Message));
    this.#tab.subscribe((state) => this.#change(state.matches({ awake: "leader" })));
    this.#tab.start();
  }

  get isLeader(): boolean {
    return this.#isLeader;
  }

  get isOnDuty(): boolean {
    return this.#isLeader || this.#isLeaderDifferent;
  }

  onChange(listener: (isLeader: boolean) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  atLeader<Args extends unknown[], Reply>(name: string, task: (...args: Args) => Promise<Reply>) {
    this.#tasks.set(name, task as unknown as Task);
    return async (...args: Args): Promise<Reply> => {
      if (this.#isClosed) throw closed();
      const call: Call = { type: "call", id: this.#newId(), name, args };
      const result = await new Promise<Result>((settle) => {
        this.#waiting.set(call.id, { call, settle });
        this.#send(call);
      }).finally(() => this.#waiting.delete(call.id));
      if ("reply" in result) return result.reply as Reply;
      const { code, message, details } = result.error;
      throw new AnnalsError(code, message, { details });
    };
  }

  /** Ends this tab's own calls, and answers no more of the others'. The lead is kept until `close`. */
  resign(): void {
    this.#isClosed = true;
    this.#term++;
    for (const { settle } of this.#waiting.values()) settle({ error: closed() });
  }

  close(): void {
    this.resign();
    this.#isLeader = false;
    this.#tab.stop();
    this.#tabs.close();
  }

  #change(isLeader: boolean): void {
    if (isLeader === this.#isLeader) return;
    this.#isLeader = isLeader;
    this.#term++;
    for (const listener of this.#listeners) listener(isLeader);
    if (isLeader) this.#post({ type: "elected", work: this.#work });
    this.#sendAgain();
  }

  #receive(message: Message): void {
    if (message.type === "result") this.#waiting.get(message.id)?.settle(message.result);
    else if (message.type === "call") {
      if (this.#isLeader) void this.#serve(message);
    } else if (message.type === "ping") {
      if (this.#isLeader) this.#post({ type: "pong", work: this.#work });
    } else {
      this.#tab.send({ type: "leader.heard" });
      this.#compare(message.work);
      if (message.type === "elected" && !this.#isLeader) this.#sendAgain();
    }
  }

  #compare(leadersWork: string): void {
    const isDifferent = leadersWork !== this.#work;
    if (this.#isLeader || isDifferent === this.#isLeaderDifferent) return;
    this.#isLeaderDifferent = isDifferent;
    for (const listener of this.#listeners) listener(false);
  }

  #send(call: Call): void {
    if (this.#isLeader) void this.#serve(call);
    else this.#post(call);
  }

  #sendAgain(): void {
    for (const { call } of this.#waiting.values()) this.#send(call);
  }

  async #serve({ id, name, args }: Call): Promise<void> {
    if (this.#isClosed) return;
    const term = this.#term;
    const task = this.#tasks.get(name) ?? (() => Promise.reject(otherVersion()));
    const result = await task(...(args as never[])).then(
      (reply): Result => ({ reply }),
      (cause: unknown): Result => {
        const { code, message, details } = toAnnalsError(cause);
        return { error: { code, message, details } };
      },
    );
    // A leader that is closing leaves the call to the next one.
    if (term !== this.#term || ("error" in result && result.error.code === "closed")) return;
    const own = this.#waiting.get(id);
    if (own) own.settle(result);
    else this.#post({ type: "result", id, result });
  }

  #post(message: Message): void {
    this.#tabs.post(message);
  }
}

const otherVersion = (): AnnalsError =>
  new AnnalsError("store_busy", "Another tab runs a different version of Annals. Reload that tab.");
