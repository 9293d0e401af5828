/** A log written out as JSON Lines. A backup is such a file, encrypted. */
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { Int, Literal, String as Text, Struct, Unknown } from "effect/Schema";
import type { StoredEvent } from "./codec.ts";
import { AnnalsError } from "./errors.ts";
import { STREAM_ID } from "./keys.ts";
import { canonicalJson } from "./keys.ts";

const FORMAT = "annals-log";
const VERSION = 1;
const AGE_HEADER = "age-encryption.org/";

const readerOf = <T>(schema: Schema.Decoder<T>) =>
  Schema.decodeUnknownOption(Schema.fromJsonString(schema));

const readHeader = readerOf(Struct({ format: Literal(FORMAT), version: Int }));
const readLine = readerOf(
  Schema.Union([
    Struct({ seq: Int, hash: Text, envelope: Unknown, body: Unknown }),
    Struct({ stream: Text.check(Schema.isPattern(STREAM_ID)), through: Int }),
    Struct({ end: Literal(true), streams: Int, events: Int }),
  ]),
);

export const headerLine = (writtenAt: string): string =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, writtenAt })}\n`;

/** `through` is where the stream ended when writing it out began. */
export const streamLine = (stream: string, through: number): string =>
  `${JSON.stringify({ stream, through })}\n`;

export const eventLine = ({ seq, hash, envelope, body }: StoredEvent): string =>
  `{"seq":${seq},"hash":"${hash}","envelope":${envelope},"body":${body ?? "null"}}\n`;

export const endLine = (streams: number, events: number): string =>
  `${JSON.stringify({ end: true, streams, events })}\n`;

export interface LoggedEvent {
  readonly stream: string;
  readonly stored: StoredEvent;
  /** It came while the file was being written, so what it erased may be there, earlier, in full. */
  readonly isLate: boolean;
}

/** Reads a log file line by line. It checks the file's shape, and leaves its chains to the caller. */
export class LogFileReader {
  readonly #streams = new Set<string>();
  #stage: "header" | "events" | "ended" = "header";
  #stream: string | undefined;
  #through = 0;
  #line = 0;
  #events = 0;
  #counted: { streams: number; events: number } | undefined;

  take(text: string): LoggedEvent | undefined {
    this.#line++;
    if (text.trim() === "") return undefined;
    if (this.#stage === "header") return this.#takeHeader(text);

    const line = Option.getOrUndefined(readLine(text));
    if (!line || this.#stage === "ended") throw this.#damaged("is not a line of a log");
    if ("end" in line) [this.#stage, this.#counted] = ["ended", line];
    else if ("stream" in line) {
      if (this.#streams.has(line.stream))
        throw this.#damaged("begins a stream for the second time");
      this.#streams.add((this.#stream = line.stream));
      this.#through = line.through;
    } else if (this.#stream === undefined) throw this.#damaged("belongs to no stream");
    else {
      this.#events++;
      const { seq, hash, envelope, body } = line;
      const sealed = {
        envelope: canonicalJson(envelope),
        body: body === null ? null : canonicalJson(body),
      };
      return {
        stream: this.#stream,
        stored: { seq, hash, ...sealed },
        isLate: seq > this.#through,
      };
    }
    return undefined;
  }

  /** Throws unless the file came to its proper end. */
  finish(): void {
    if (this.#stage === "header") throw notALog();
    if (!this.#counted)
      throw new AnnalsError("file_damaged", "The file is cut short: it has no last line.");
    const { streams, events } = this.#counted;
    if (streams === this.#streams.size && events === this.#events) return;
    throw new AnnalsError(
      "file_damaged",
      `The file should hold ${events} events in ${streams} streams, and holds ${this.#events} in ${this.#streams.size}.`,
    );
  }

  #takeHeader(text: string): undefined {
    if (text.startsWith(AGE_HEADER))
      throw new AnnalsError("wrong_passphrase", "The file is a backup. Give its passphrase.");
    const header = Option.getOrUndefined(readHeader(text));
    if (!header) throw notALog();
    if (header.version > VERSION) {
      throw new AnnalsError(
        "store_too_new",
        `The file is in format ${header.version}, and this Annals reads up to format ${VERSION}. Upgrade Annals.`,
      );
    }
    this.#stage = "events";
    return undefined;
  }

  #damaged(problem: string): AnnalsError {
    return new AnnalsError("file_damaged", `Line ${this.#line} of the file ${problem}.`);
  }
}

const notALog = (): AnnalsError =>
  new AnnalsError(
    "file_unrecognised",
    "The file is not an Annals log. An export is read by import.",
  );
