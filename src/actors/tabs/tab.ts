import { assign, fromCallback, setup } from "xstate";
import type { Tabs } from "../../domain/ports/tabs.ts";

const PING_DELAY_MS = 2000;
/** A frozen tab keeps its lock, so a leader that is silent for this long is replaced. */
const PATIENCE_MS = 3000;

export interface Input {
  readonly tabs: Tabs;
  readonly ping: () => void;
}

export interface Context extends Input {
  readonly seizes: boolean;
}

export type TabEvent = {
  type: "lead.granted" | "lead.lost" | "leader.heard" | "sleep" | "wake";
};

/** Decides whether this tab leads. Only a leader answers pings: a hidden tab's timers are too slow for heartbeats. */
export const tabMachine = setup({
  types: { input: {} as Input, context: {} as Context, events: {} as TabEvent },
  actors: {
    queue: fromCallback<TabEvent, Context>(({ input: { tabs, seizes }, sendBack }) => {
      const leaving = new AbortController();
      const onGranted = () => sendBack({ type: "lead.granted" });
      tabs.lead({ seize: seizes, signal: leaving.signal, onGranted }).then(
        () => sendBack({ type: "lead.lost" }),
        // Where no lock can be had, each tab leads itself.
        onGranted,
      );
      return () => leaving.abort();
    }),
    watchSleep: fromCallback<TabEvent, Context>(({ input, sendBack }) =>
      input.tabs.watchSleep((isAsleep) => sendBack({ type: isAsleep ? "sleep" : "wake" })),
    ),
  },
  actions: { waitInLine: assign({ seizes: false }) },
}).createMachine({
  id: "tab",
  context: ({ input }) => ({ ...input, seizes: false }),
  invoke: { src: "watchSleep", input: ({ context }) => context },
  initial: "awake",
  states: {
    awake: {
      invoke: { src: "queue", input: ({ context }) => context },
      on: {
        "lead.granted": ".leader",
        "lead.lost": { target: "awake", reenter: true, actions: "waitInLine" },
        sleep: { target: "asleep", actions: "waitInLine" },
      },
      initial: "follower",
      states: {
        follower: {
          on: { "leader.heard": ".trusting" },
          initial: "asking",
          states: {
            trusting: { after: { [PING_DELAY_MS]: "asking" } },
            asking: {
              entry: ({ context }) => context.ping(),
              after: {
                [PATIENCE_MS]: {
                  target: "#tab.awake",
                  reenter: true,
                  actions: assign({ seizes: true }),
                },
              },
            },
          },
        },
        leader: {},
      },
    },
    asleep: { on: { wake: "awake" } },
  },
});
