/** What one token may ask of a server. */
export interface ServerLimits {
  /** A request's JSON. */
  readonly jsonBytes: number;
  /** All files of one request. */
  readonly uploadBytes: number;
  /** An import, backup, restore, audit or rebuild counts as 100. */
  readonly requestsPerMinute: number;
  /** Subscriptions and downloads count until they end. */
  readonly openRequests: number;
  /** The largest `limit`, and the longest list of messages, ids, sources or entities. */
  readonly items: number;
  /** Of a backup that is made or restored. Each step up doubles its time and memory. */
  readonly workFactor: number;
}

export const SERVER_LIMITS: ServerLimits = {
  jsonBytes: 5 * 2 ** 20,
  uploadBytes: 256 * 2 ** 20,
  requestsPerMinute: 1200,
  openRequests: 64,
  items: 1000,
  workFactor: 18,
};

export const SLOW_CALL_COST = 100;
