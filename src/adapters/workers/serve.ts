import {
  type Contract,
  failureOf,
  type FromWorker,
  type InputOf,
  type OutputOf,
  type PackedWorker,
  type ToWorker,
} from "./protocol.ts";
import { unpack } from "./unpack.ts";

export type Handlers<Calls> = {
  readonly [Name in keyof Calls]: (
    input: InputOf<Calls[Name]>,
    signal: AbortSignal,
  ) => OutputOf<Calls[Name]> | Promise<OutputOf<Calls[Name]>>;
};

export interface Opening<C extends Contract> {
  readonly setup: C["setup"];
  /** The bytes of a file that the worker's generator lists. */
  readonly asset: (name: string) => Promise<Uint8Array<ArrayBuffer>>;
  readonly notify: (notice: C["notice"]) => void;
}

type Handler = (input: unknown, signal: AbortSignal) => unknown;

const reply = (message: FromWorker) => postMessage(message);

/**
 * The worker's end of a `WorkerLink`. Calls wait for `open`, and are not queued after that. If
 * `open` fails they fail with its error, and the worker is ended.
 *
 * @example
 * serveCalls<Adding>(({ setup }) => ({ add: (amount) => setup.base + amount }));
 */
export function serveCalls<C extends Contract>(
  open: (opening: Opening<C>) => Handlers<C["calls"]> | Promise<Handlers<C["calls"]>>,
): void {
  const running = new Map<number, AbortController>();
  let opened: Promise<object> | undefined;

  const start = async (setup: unknown, assets: PackedWorker["assets"]) =>
    open({
      setup,
      asset: (name) => unpack(assets, name),
      notify: (notice) => reply({ type: "notice", notice }),
    });

  async function run(id: number, name: PropertyKey, input: unknown): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const handlers = (await opened) as Record<PropertyKey, Handler>;
      controller.signal.throwIfAborted();
      reply({ type: "done", id, output: await handlers[name]!(input, controller.signal) });
    } catch (cause) {
      reply({ type: "failed", id, failure: failureOf(cause) });
    } finally {
      running.delete(id);
    }
  }

  addEventListener("message", ({ data: message }: MessageEvent<ToWorker>) => {
    if (message.type === "call") void run(message.id, message.name, message.input);
    else if (message.type === "cancel") running.get(message.id)?.abort();
    else {
      opened = start(message.setup, message.assets);
      opened.catch((cause: unknown) => reply({ type: "unusable", failure: failureOf(cause) }));
    }
  });
}
