/** A browser allows six connections to a server for all of its tabs, so one tab follows it for the rest. */
import type { News, Source } from "../../http/client/change-feed.ts";
import { ANY_CHANGE } from "../../http/protocol.ts";

/** Only tabs with the same token share, and any page of this origin can list the names of locks. */
async function nameOf(token: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(token));
  return `annals-changes-${new Uint32Array(digest).join("-")}`;
}

export async function sharingAmongTabs(token: string): Promise<(source: Source) => Source> {
  const name = await nameOf(token);
  return (source) => async (tell, signal) => {
    const channel = new BroadcastChannel(name);
    channel.addEventListener(
      "message",
      ({ data }: MessageEvent<News>) => signal.aborted || tell(data),
    );
    const tellAll = (news: News) => {
      tell(news);
      // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a channel takes none
      channel.postMessage(news);
    };
    // This tab has missed what came before. An outage that still lasts is told again at each attempt.
    tell({ outage: undefined });
    tell({ change: ANY_CHANGE });
    try {
      await navigator.locks.request(name, { signal }, () => source(tellAll, signal));
    } catch {
      // Settings that forbid storage forbid locks too.
      if (!signal.aborted) await source(tell, signal);
    } finally {
      channel.close();
    }
  };
}
