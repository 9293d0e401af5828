import { isWithheld } from "../../domain/conversation.ts";
import type { Declare } from "../../domain/egress.ts";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { type Event, is } from "../../domain/events.ts";
import type { LogView } from "../log-view.ts";
import { indexedText } from "../segments/segment.ts";
import type { Encoder } from "./encoder.ts";
import { buildVectorSegment, passageRows, type VectorSegment } from "./segment.ts";

/** Stands in for a message that is no longer recalled, which still needs its rows. */
const WITHHELD = "…";

/** Embeds for one scope, and puts each call to a remote embedder on that scope's record first. */
export class ScopeEncoder {
  readonly #encoder: Encoder;
  readonly #declare: Declare;
  readonly #view: () => Promise<LogView>;

  constructor(encoder: Encoder, declare: Declare, view: () => Promise<LogView>) {
    this.#encoder = encoder;
    this.#declare = declare;
    this.#view = view;
  }

  async segment(events: readonly Event[], signal: AbortSignal): Promise<VectorSegment> {
    const { destination } = this.#encoder;
    const embed = (texts: string[]) => this.#encoder.documents(texts, signal);
    const withText = destination ? events.filter((event) => indexedText(event) !== undefined) : [];
    if (!destination || withText.length === 0) return buildVectorSegment(events, embed);

    const sent = await this.#recallable(withText);
    const isDeclared = await this.#declare({ purpose: "embed", destination, sent });
    // After an erasure no store takes this segment, so nothing need be sent for it.
    if (!isDeclared) return buildVectorSegment([], embed);
    const seqs = new Set(sent.map(({ seq }) => seq));
    const texts = passageRows(events).map(({ seq, text }) => (seqs.has(seq) ? text : WITHHELD));
    return buildVectorSegment(events, () => embed(texts));
  }

  async query(text: string): Promise<Float32Array> {
    const { destination } = this.#encoder;
    if (destination) {
      const isDeclared = await this.#declare({ purpose: "query", destination, sent: [] }).catch(
        (cause: unknown) => {
          throw unsent(messageOf(cause));
        },
      );
      if (!isDeclared) throw unsent("The scope has been forgotten.");
    }
    return this.#encoder.query(text);
  }

  /** Leaves out the sources of forgotten memories, and the replies to them. */
  async #recallable(events: readonly Event[]): Promise<Event[]> {
    return (await this.#view()).ask((ledger) =>
      events.filter((event) => !is(event, "message.observed") || !isWithheld(ledger, event)),
    );
  }
}

const unsent = (reason: string): AnnalsError =>
  new AnnalsError(
    "embedder_unavailable",
    `The query was not sent to the embedder, because that could not be recorded. ${reason}`,
  );
