import type { ObservedMessage } from "../conversation.ts";
import type { ForgetRequest } from "../ports/learning.ts";
import { unquoted } from "../wording/own-words.ts";
import { wordsOf } from "./turns.ts";

/**
 * Whether the user made the request themselves, in a live chat. Whatever an extractor says, text
 * that was imported, pasted or quoted erases nothing.
 */
export function isOwnRequest(message: ObservedMessage, { quote }: ForgetRequest): boolean {
  const request = unquoted(quote).trim();
  const said = unquoted(wordsOf(message));
  return message.origin === "host" && /\p{L}/u.test(request) && said.includes(request);
}
