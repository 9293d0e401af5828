/**
 * Plug your language model in here: send it `messages`, with `memory` in its system prompt, and
 * return its answer. Call it through your own server, since a key in a page is public.
 *
 * @param {{ memory: string, messages: { role: string, content: string }[] }} turn
 * @returns {Promise<string | undefined>} Without an answer, the page shows `memory` instead.
 */
// oxlint-disable-next-line no-unused-vars
export async function answer(turn) {
  // const response = await fetch("/api/chat", { method: "POST", body: JSON.stringify(turn) });
  // return response.text();
  return undefined;
}
