/** The `model` service, which is Annals's own addition to the protocol. */
import * as Schema from "effect/Schema";
import type { ModelRequest } from "../ports/learning.ts";
import { AnyJson, AnyObject, decoded } from "./shapes.ts";

const Request = Schema.Struct({ system: Schema.String, prompt: Schema.String, schema: AnyObject });
const Result = Schema.Struct({ reply: AnyJson });

export const generateRequestIn = (value: unknown): Omit<ModelRequest, "signal"> =>
  decoded(Request, value, "request");

export const replyIn = (value: unknown): unknown => decoded(Result, value, "result").reply;
