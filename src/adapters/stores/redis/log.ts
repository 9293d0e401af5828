import type { Head } from "../../../domain/head.ts";
import type { EventLog } from "../../../domain/ports/store.ts";
import { append } from "./appending.ts";
import { due, settle } from "./due.ts";
import { integer } from "./encoding.ts";
import type { Keyspace } from "./keyspace.ts";
import type { News } from "./news.ts";
import { lookUp, read } from "./reading.ts";
import { reading } from "./script.ts";
import { discard, graft } from "./staging.ts";

const HEAD = reading("return call('HGET', key('stream', take()), 'head')");
const ERASED_AFTER = reading(
  "return call('ZRANGEBYSCORE', key('erasures', take()), '(' .. take(), '+inf')",
);
const STREAMS = reading(
  "return call('ZRANGEBYLEX', key('streams'), '(' .. take(), '+', 'LIMIT', '0', take())",
);
const UNSETTLED = reading(
  "return call('ZRANGEBYLEX', key('settled', 'none'), '(' .. take(), '+', 'LIMIT', '0', take())",
);
const STAGED = reading("return call('ZRANGEBYLEX', key('staging'), '-', '+')");

export const redisLog = (keyspace: Keyspace, news: News): EventLog => ({
  async head(stream) {
    const head = await keyspace.run<string | null>(HEAD, [stream]);
    return head === null ? undefined : (JSON.parse(head) as Head);
  },

  append: (appends) => append(keyspace, appends),
  read: (stream, range) => read(keyspace, stream, range),
  lookUp: (stream, wanted) => lookUp(keyspace, stream, wanted),

  erasedAfter: async (stream, seq) =>
    (await keyspace.run<string[]>(ERASED_AFTER, [stream, seq])).map(Number),

  // Erased text leaves memory at once, and the server's files when it next rewrites them.
  purge: async () => undefined,

  graft: (change) => graft(keyspace, change),
  staged: () => keyspace.run(STAGED, []),
  discard: (stream) => discard(keyspace, stream),
  streams: ({ after = "", limit }) => keyspace.run(STREAMS, [after, integer(limit)]),
  due: (workers, page) => due(keyspace, workers, page),
  unsettled: ({ after = "", limit }) => keyspace.run(UNSETTLED, [after, integer(limit)]),
  settle: (stream, seq, workers) => settle(keyspace, stream, seq, workers),
  watch: (listener) => news.watch(listener),
});
