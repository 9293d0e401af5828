/** What one token may ask of a server. */
export interface ServerLimits {
  /** A request's JSON. */
  readonly jsonBytes: number;
  /** All files of one request. */
  readonly uploadBytes: number;
  /** A call that goes through a whole scope or store counts as 10, and the slowest as 100. */
  readonly requestsPerMinute: number;
  /** Subscriptions and downloads count until they end. */
  readonly openRequests: number;
  /** The largest `limit`, and the longest list of messages, ids, sources or entities. */
  readonly items: number;
  /** Characters in the names and values of a scope or a match, which each listing goes through. */
  readonly keysLength: number;
  /** Of a backup that is made or restored. Each step up doubles its time and memory. */
  readonly workFactor: number;
}

export const SERVER_LIMITS: ServerLimits = {
  jsonBytes: 5 * 2 ** 20,
  uploadBytes: 256 * 2 ** 20,
  requestsPerMinute: 1200,
  openRequests: 64,
  items: 1000,
  keysLength: 4096,
  workFactor: 18,
};
