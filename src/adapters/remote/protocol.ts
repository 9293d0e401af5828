/** What a stateless server and its clients agree on. */

export const statelessPath = (call: string): string => `/v1/${call}`;

/** In one request to embed. */
export const MAX_TEXTS = 64;
