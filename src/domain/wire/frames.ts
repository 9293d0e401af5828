/** The frames of `agentpm-service` version 1: one JSON object on each line. */
import * as Schema from "effect/Schema";
import { parsedJson } from "../values.ts";
import { AnyJson, decoded, Malformed, maybe } from "./shapes.ts";

export const PROTOCOL_VERSION = 1;
const PROTOCOL = "agentpm-service";

/** `model` is Annals's own addition. */
export type Service = "memory" | "knowledge" | "embedding" | "model";

export const WireError = Schema.Struct({
  code: Schema.String,
  message: Schema.String,
  retryable: maybe(Schema.Boolean),
});
export type WireError = typeof WireError.Type;

const Frame = Schema.Struct({
  protocol: Schema.Literal(PROTOCOL),
  version: Schema.Literal(PROTOCOL_VERSION),
  kind: Schema.Literals(["initialize", "initialized", "request", "response", "event", "error"]),
  service: Schema.String,
  id: maybe(Schema.String),
  method: maybe(Schema.String),
  payload: maybe(AnyJson),
  result: maybe(AnyJson),
  error: maybe(WireError),
});
export type Frame = typeof Frame.Type;

export interface Outgoing extends Pick<Frame, "kind" | "id" | "method" | "error"> {
  readonly service: Service;
  readonly payload?: unknown;
  readonly result?: unknown;
}

export const lineOf = (frame: Outgoing): string =>
  `${JSON.stringify({ protocol: PROTOCOL, version: PROTOCOL_VERSION, ...frame })}\n`;

export function frameIn(line: string): Frame {
  const json = parsedJson(line);
  if (json === undefined) throw new Malformed("it is not JSON");
  return decoded(Frame, json, "frame");
}
