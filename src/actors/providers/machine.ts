import { assertEvent, assign, enqueueActions, fromPromise, setup } from "xstate";
import { AnnalsError, toAnnalsError } from "../../domain/errors.ts";
import type { ProcessLaunch, StartProcess } from "../../domain/ports/process.ts";
import { asDelay } from "../../domain/time.ts";
import { nameOf, providerFailed } from "../../domain/wire/failures.ts";
import type { Outgoing, Service } from "../../domain/wire/frames.ts";
import { printable } from "../../domain/wire/lines.ts";
import { type Fault, Link, type LinkEvent } from "./link.ts";

/** How long a provider has to exit by itself, once its input has ended. */
const GRACE_MS = 2000;

export interface Call {
  /** Without one, the call only waits until the provider is ready. */
  readonly request?: { readonly method: string; readonly payload: unknown };
  resolve(result: unknown): void;
  reject(error: AnnalsError): void;
}

export interface ProviderInput {
  readonly service: Service;
  readonly launch: ProcessLaunch;
  readonly start: StartProcess;
  readonly greeting: object;
  /** Is given the result of each handshake, and throws to refuse the provider for good. */
  readonly accept: (result: unknown) => void;
}

interface Context extends ProviderInput {
  readonly registryId: string;
  readonly link?: Link | undefined;
  readonly waiting: readonly Call[];
  readonly current?: Call | undefined;
  readonly sent: number;
  /** Since a request was last answered. */
  readonly restarts: number;
  readonly fault?: Fault;
  readonly refusal?: AnnalsError;
  readonly failure?: AnnalsError;
}

type ProviderEvent =
  | LinkEvent
  | { readonly type: "call" | "withdraw"; readonly call: Call }
  | { readonly type: "close" };

const framed = (context: Context, frame: Omit<Outgoing, "service">): Outgoing => ({
  ...frame,
  service: context.service,
  id: `${context.service}-${context.registryId}-${context.sent + 1}`,
});

const mayRestart = ({ refusal, restarts, launch }: Context): boolean =>
  !refusal && restarts < launch.restart.maxAttempts;

function failureOf(context: Context, log: string): AnnalsError {
  const { what, ...details } = context.fault!;
  const stderr = printable(log) || undefined;
  const next = mayRestart(context)
    ? "It is being restarted, and the request is not sent again."
    : "It is unavailable: check its command and settings, then open it again.";
  const said = stderr ? ` Its last stderr: ${stderr}` : "";
  return providerFailed(context, `${what}. ${next}${said}`, { ...details, stderr });
}

export const closedProvider = (provider: Parameters<typeof nameOf>[0]): AnnalsError =>
  new AnnalsError("closed", `${nameOf(provider)} is closed. Open it again.`);

/** Keeps one provider's process running, and gives it one request at a time. */
export const providerMachine = setup({
  types: { input: {} as ProviderInput, context: {} as Context, events: {} as ProviderEvent },
  actors: {
    kill: fromPromise<AnnalsError, Context>(async ({ input }) => {
      const log = await input.link!.stop(0);
      return input.refusal ?? failureOf(input, log);
    }),
    dismiss: fromPromise<unknown, Context>(async ({ input }) => input.link?.stop(GRACE_MS)),
  },
  delays: {
    startup: ({ context }) => asDelay(context.launch.startupTimeoutMs),
    request: ({ context }) => asDelay(context.launch.requestTimeoutMs),
    backoff: ({ context }) => asDelay(context.launch.restart.backoffMs),
  },
  actions: {
    launch: assign(({ context, self }) => {
      const link = new Link(context.start, context.launch, (event) => self.send(event));
      const { greeting: payload } = context;
      link.ask(framed(context, { kind: "initialize", method: "initialize", payload }));
      return { link, sent: context.sent + 1 };
    }),
    judge: assign(({ context, event }) => {
      assertEvent(event, "answered");
      try {
        context.accept(event.result);
        return {};
      } catch (error) {
        return { refusal: toAnnalsError(error) };
      }
    }),
    takeNext: enqueueActions(({ context, enqueue }) => {
      const [call, ...waiting] = context.waiting as [Call, ...Call[]];
      const frame = call.request && framed(context, { kind: "request", ...call.request });
      enqueue.assign(frame ? { waiting, current: call, sent: context.sent + 1 } : { waiting });
      enqueue(() => (frame ? context.link!.ask(frame) : call.resolve(undefined)));
    }),
    timeOut: assign(({ context: { launch, current } }) => ({
      fault: {
        what: current
          ? `did not answer ${current.request?.method} within ${launch.requestTimeoutMs} ms`
          : `did not answer the handshake within ${launch.startupTimeoutMs} ms`,
      },
    })),
    rejectAll: enqueueActions(({ context: { current, waiting }, enqueue }, error: AnnalsError) => {
      enqueue(() => [current, ...waiting].forEach((call) => call?.reject(error)));
      enqueue.assign({ current: undefined, waiting: [] });
    }),
  },
}).createMachine({
  id: "provider",
  context: ({ input }) => ({
    ...input,
    registryId: input.launch.registryId,
    waiting: [],
    sent: 0,
    restarts: 0,
  }),
  initial: "running",
  on: {
    call: {
      actions: assign({ waiting: ({ context, event }) => [...context.waiting, event.call] }),
    },
    withdraw: {
      actions: assign({
        waiting: ({ context, event }) => context.waiting.filter((call) => call !== event.call),
      }),
    },
    close: ".closing",
  },
  states: {
    running: {
      entry: "launch",
      initial: "handshake",
      on: { fault: { target: "stopping", actions: assign({ fault: ({ event }) => event.fault }) } },
      states: {
        handshake: {
          after: { startup: { target: "#provider.stopping", actions: "timeOut" } },
          on: {
            answered: { target: "idle", actions: "judge" },
          },
        },
        idle: {
          always: [
            { guard: ({ context }) => !!context.refusal, target: "#provider.stopping" },
            { guard: ({ context }) => !!context.current, target: "serving" },
            { guard: ({ context }) => context.waiting.length > 0, actions: "takeNext" },
          ],
        },
        serving: {
          after: { request: { target: "#provider.stopping", actions: "timeOut" } },
          on: {
            answered: {
              target: "idle",
              actions: [
                ({ context, event }) => context.current?.resolve(event.result),
                assign({ current: undefined, restarts: 0 }),
              ],
            },
          },
        },
      },
    },
    // The request fails only once the process is gone, so nothing is written after its caller is told.
    stopping: {
      invoke: {
        src: "kill",
        input: ({ context }) => context,
        onDone: {
          target: "stopped",
          actions: [
            ({ context, event }) => context.current?.reject(event.output),
            assign({ failure: ({ event }) => event.output, current: undefined, link: undefined }),
          ],
        },
      },
    },
    stopped: {
      always: { guard: ({ context }) => !mayRestart(context), target: "unavailable" },
      after: {
        backoff: {
          target: "running",
          actions: assign({ restarts: ({ context }) => context.restarts + 1 }),
        },
      },
    },
    unavailable: {
      entry: { type: "rejectAll", params: ({ context }) => context.failure! },
      on: { call: { actions: ({ context, event }) => event.call.reject(context.failure!) } },
    },
    closing: {
      entry: { type: "rejectAll", params: ({ context }) => closedProvider(context) },
      on: { close: {} },
      invoke: { src: "dismiss", input: ({ context }) => context, onDone: "closed" },
    },
    closed: { type: "final" },
  },
});
