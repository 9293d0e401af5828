import type { ObservedMessage } from "../conversation.ts";
import type { ForgetRequest } from "../ports/learning.ts";
import { ownWords, unquoted } from "../wording/own-words.ts";
import { withoutSecrets } from "../wording/secrets.ts";

/**
 * Whether the user made the request themselves, in a live chat. Whatever an extractor says, text
 * that was imported, pasted or quoted erases nothing.
 */
export function isOwnRequest({ origin, body }: ObservedMessage, { quote }: ForgetRequest): boolean {
  const request = unquoted(quote).trim();
  const said = unquoted(withoutSecrets(ownWords(body.content)));
  return origin === "host" && /\p{L}/u.test(request) && said.includes(request);
}
