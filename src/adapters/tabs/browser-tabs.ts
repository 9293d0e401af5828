import type { Tabs } from "../../domain/ports/tabs.ts";

const SLEEP_EVENTS = { freeze: true, pagehide: true, resume: false, pageshow: false };

/** The tabs and workers of one origin, over a Web Lock and a `BroadcastChannel`. */
export function browserTabs(store: string): Tabs {
  const name = `annals:tabs:${store}`;
  const channel = new BroadcastChannel(name);
  let isOpen = true;

  return {
    // Rejects where there are no Web Locks: on a page that is not served securely.
    async lead({ seize, signal, onGranted }) {
      const held = () =>
        new Promise<void>((release) => {
          if (signal.aborted) return release();
          signal.addEventListener("abort", () => release());
          onGranted();
        });
      try {
        await navigator.locks.request(name, seize ? { steal: true } : { signal }, held);
      } catch (error) {
        // Both leaving the queue and being robbed end so.
        if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
      }
    },

    post(message) {
      // oxlint-disable-next-line unicorn/require-post-message-target-origin -- A channel has none.
      if (isOpen) channel.postMessage(message);
    },

    listen(listener) {
      const relay = ({ data }: MessageEvent<unknown>) => listener(data);
      channel.addEventListener("message", relay);
      return () => channel.removeEventListener("message", relay);
    },

    watchSleep(listener) {
      const watching = new AbortController();
      for (const [event, isAsleep] of Object.entries(SLEEP_EVENTS)) {
        // `freeze` and `resume` go to the document and do not bubble, so they are caught on the way.
        addEventListener(event, () => listener(isAsleep), {
          capture: true,
          signal: watching.signal,
        });
      }
      return () => watching.abort();
    },

    close() {
      isOpen = false;
      channel.close();
    },
  };
}
