/** A provider's side of the conversation, whatever it serves. */
import process from "node:process";
import type { Readable, Writable } from "node:stream";
import { setTimeout } from "node:timers";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { quoted } from "../../domain/text.ts";
import { parsedJson } from "../../domain/values.ts";
import { wireErrorOf } from "../../domain/wire/failures.ts";
import {
  type Frame,
  frameIn,
  lineOf,
  PROTOCOL_VERSION,
  type Service,
} from "../../domain/wire/frames.ts";
import { type Line, printable } from "../../domain/wire/lines.ts";
import { fieldsOf, Malformed } from "../../domain/wire/shapes.ts";
import { claim, linesOf } from "./streams.ts";

/** How long a timer or a connection that was left open may outlive the host. */
const LINGER_MS = 1000;

export interface ServeOptions {
  /** Standard input, unless given. */
  readonly input?: Readable;
  readonly output?: Writable;
  readonly log?: Writable;
  /** Stops it, once the request in hand is answered. */
  readonly signal?: AbortSignal;
}

export type Fields = Readonly<Record<string, unknown>>;

export interface Method {
  /** What the result repeats of the request, which a failure must carry too. */
  echo?(payload: Fields): object;
  answer(payload: Fields): Promise<object | void>;
}

export interface Served {
  readonly service: Service;
  /** Resolves to what the provider offers. */
  initialize(payload: Fields): Promise<object | void>;
  readonly methods: Readonly<Record<string, Method>>;
  close(): unknown;
}

/** Answers one frame at a time, each only after its work has resolved, until the input ends. */
export async function serve(served: Served, options: ServeOptions): Promise<void> {
  const { input = process.stdin, output = process.stdout, log = process.stderr, signal } = options;
  const frames = claim(output, log);
  const conversation = new Conversation(served, log);
  try {
    for await (const line of linesOf(input, signal)) {
      const reply = await conversation.replyTo(line);
      if (reply !== undefined && !(await frames.send(reply))) break;
      if (signal?.aborted) break;
    }
  } finally {
    try {
      await served.close();
    } finally {
      frames.release();
    }
  }
  if (!options.input) setTimeout(() => process.exit(), LINGER_MS).unref();
}

class Conversation {
  readonly #served: Served;
  readonly #log: Writable;
  #isReady = false;

  constructor(served: Served, log: Writable) {
    this.#served = served;
    this.#log = log;
  }

  async replyTo({ text, isCut }: Line): Promise<string | undefined> {
    if (!isCut && text.trim() === "") return undefined;
    let frame: Frame;
    try {
      if (isCut) throw new Malformed("it is too long");
      frame = frameIn(text);
      if (frame.service !== this.#served.service)
        throw new Malformed(`this provider serves ${this.#served.service}`);
    } catch (problem) {
      return this.#refuse(text, printable(`The line is not understood: ${messageOf(problem)}.`));
    }
    if (frame.kind === "initialize") return this.#greet(frame);
    return frame.kind === "request" ? this.#answer(frame) : undefined;
  }

  /** A host that is waiting is told. Any other would take the frame for noise. */
  #refuse(line: string, message: string): string | undefined {
    this.#log.write(`${message}\n`);
    const { id } = fieldsOf(parsedJson(line));
    if (typeof id !== "string") return undefined;
    const error = { code: "invalid_frame", message, retryable: false };
    return lineOf({ kind: "error", id, service: this.#served.service, error });
  }

  async #greet({ id, payload }: Frame): Promise<string> {
    const { service } = this.#served;
    const { registry_id } = fieldsOf(payload);
    const identity = { role: service, registry_id, protocol_version: PROTOCOL_VERSION };
    const reply = (result: object) =>
      lineOf({ kind: "initialized", id, service, result: { ...result, ...identity } });
    this.#isReady = false;
    try {
      const line = reply({ ready: true, ...(await this.#served.initialize(fieldsOf(payload))) });
      this.#isReady = true;
      return line;
    } catch (thrown) {
      const error = this.#errorOf(thrown);
      // Not every host shows the reason.
      this.#log.write(`Not ready: ${printable(error.message)}\n`);
      return reply({ ready: false, reason: error.message, error });
    }
  }

  /** A failure is a response, because a host kills a provider that sends an `error` frame. */
  async #answer({ id, method: name = "", payload }: Frame): Promise<string> {
    const { service, methods } = this.#served;
    const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
    const echo = method?.echo?.(fieldsOf(payload));
    const reply = (result: object) => lineOf({ kind: "response", id, service, result });
    try {
      if (!method) {
        const known = Object.keys(methods).join(", ");
        throw new AnnalsError("unsupported", `There is no method ${quoted(name)}. Use ${known}.`);
      }
      if (!this.#isReady)
        throw new AnnalsError("invalid_input", "The provider is not ready. Initialize it first.");
      return reply({ ok: true, ...echo, ...(await method.answer(fieldsOf(payload))) });
    } catch (thrown) {
      return reply({ ok: false, ...echo, error: this.#errorOf(thrown) });
    }
  }

  #errorOf(thrown: unknown) {
    return wireErrorOf(
      this.#served.service,
      thrown instanceof Malformed
        ? new AnnalsError("invalid_input", `The request is not understood: ${thrown.message}.`)
        : thrown,
    );
  }
}

/** What is served may have a `close`, which is called when the host has gone. */
export interface MayClose {
  close?(): unknown;
}

export const echoOf = (payload: Fields, fields: readonly string[]): object =>
  Object.fromEntries(fields.map((field) => [field, fieldsOf(payload.request)[field] ?? undefined]));
