import { messageOf } from "../../../domain/errors.ts";
import { ChangeFeed } from "../../http/client/change-feed.ts";
import { Connection } from "../../http/client/connection.ts";
import { remoteEngine } from "../../http/client/index.ts";
import { AnnalsPanel } from "../../panel/index.ts";
import { SESSION_PATH, type UiSession } from "../session.ts";
import { sharingAmongTabs } from "./shared-feed.ts";
import { reloadOnNewToken, takeToken } from "./token.ts";

const ADVICE = 'Open the address that "annals ui" prints, starting it again if it has stopped.';

function showOutage(message = ""): void {
  const banner = document.querySelector("#outage");
  // Written again, the same words would be read out again.
  if (banner && banner.textContent !== message) banner.textContent = message;
}

async function showPanel(token: string): Promise<void> {
  const connection = new Connection({ url: location.origin, token, advice: ADVICE });
  const { scope } = (await connection.result(SESSION_PATH, {})) as UiSession;

  const share = await sharingAmongTabs(token);
  const changes = new ChangeFeed(connection, (outage) => showOutage(outage?.message), share);
  // A hidden tab may be frozen, so it must not be the one that follows for the others.
  const pauseIfHidden = () => changes.setPaused(document.hidden);
  document.addEventListener("visibilitychange", pauseIfHidden);
  pauseIfHidden();

  const panel = new AnnalsPanel();
  panel.scope = scope;
  panel.annals = remoteEngine(connection, changes);
  document.querySelector("main")?.replaceChildren(panel);
}

reloadOnNewToken();
const token = takeToken();
if (token) await showPanel(token).catch((error: unknown) => showOutage(messageOf(error)));
else showOutage(`This address has no access token. ${ADVICE}`);
