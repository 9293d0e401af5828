/** For tests of the log and its indexes, whose counts background jobs would change. */
export const withoutLearning = { extractor: false, judge: false, summariser: false } as const;
