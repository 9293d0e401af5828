import { html } from "lit";
import type { Requests, Subject } from "../parts/view.ts";
import type { Session } from "../state/session.ts";
import "./activity.ts";
import "./conflicts.ts";
import "./conversation.ts";
import "./data.ts";
import "./entities.ts";
import "./memories.ts";
import "./memory.ts";
import "./profile.ts";
import "./timeline.ts";

export function sectionView(session: Session, { section, entity }: Requests["visit"]) {
  switch (section) {
    case "memories":
      return html`<annals-memories .session=${session}></annals-memories>`;
    case "timeline":
      return html`<annals-timeline .session=${session}></annals-timeline>`;
    case "entities":
      return entity === undefined
        ? html`<annals-entities .session=${session}></annals-entities>`
        : html`<annals-entity .session=${session} .name=${entity}></annals-entity>`;
    case "conflicts":
      return html`<annals-conflicts .session=${session}></annals-conflicts>`;
    case "profile":
      return html`<annals-profile .session=${session}></annals-profile>`;
    case "activity":
      return html`<annals-activity .session=${session}></annals-activity>`;
    case "data":
      return html`<annals-data .session=${session}></annals-data>`;
  }
}

export const inspector = (session: Session, subject: Subject) =>
  "memory" in subject
    ? html`<annals-memory
        class="inspector"
        role="region"
        aria-label="Memory details"
        .session=${session}
        .memoryId=${subject.memory}
      ></annals-memory>`
    : html`<annals-conversation
        class="inspector"
        role="region"
        aria-label="Conversation"
        .session=${session}
        .source=${subject}
      ></annals-conversation>`;
