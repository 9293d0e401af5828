import type { Append } from "../../../domain/ports/store.ts";
import { REGROUPING } from "./due.ts";
import { headValues, lines, optional, recordOf, tagEntry } from "./encoding.ts";
import type { Keyspace, Value } from "./keyspace.ts";
import { TELLING } from "./news.ts";
import { reading, writing } from "./script.ts";

/** What an append and a graft have in common. */
export const ADVANCING = `${REGROUPING}${TELLING}
local function end_of(stream) return tonumber(call('HGET', key('stream', stream), 'seq')) or 0 end

local function take_head()
  local seq, erasure, text = take(3)
  return { seq = seq, erasure = erasure, text = text }
end

local function move_head(stream, after, head)
  local fields = { 'seq', head.seq, 'erasure', head.erasure, 'head', head.text }
  if string.sub(stream, 1, 1) == '~' then
    plan('HSET', key('stream', stream), unpack(fields))
    return plan('ZADD', key('staging'), '0', stream)
  end
  local state = call('HMGET', key('stream', stream), 'group', 'due_since')
  local due_since = state[1] == 'none' and state[2] or tostring(now())
  regroup(stream, 'none', 'due_since', due_since, unpack(fields))
  if after == 0 then plan('ZADD', key('streams'), '0', stream) end
  if tonumber(head.seq) > after then tell(stream, tostring(after), head.seq) end
end

local function erase_bodies(stream, head, seqs)
  if seqs == '' then return end
  plan_many('HDEL', key('bodies', stream), function(put)
    for seq in lines(seqs) do put(seq) end
  end)
  plan_many('ZADD', key('erasures', stream), function(put)
    for seq in lines(seqs) do put(head.seq, seq) end
  end)
end

-- As when a head was evicted. Writing on would replace the events that are left.
local function overrun_of(stream, after)
  if call('HEXISTS', key('events', stream), tostring(after + 1)) == 0 then return end
  return redis.error_reply('DAMAGED the stream ' .. stream .. ' has events past its head')
end
`;

const APPEND = writing(
  ADVANCING,
  `
local appends = {}
while taken < #ARGV do
  local each = { stream = take(), after = tonumber(take()), head = take_head() }
  each.erase, each.tags, each.count = take(3)
  -- Each event's record and body follow.
  each.start, taken = taken, taken + 2 * each.count
  if end_of(each.stream) ~= each.after then return 0 end
  local overrun = overrun_of(each.stream, each.after)
  if overrun then return overrun end
  appends[#appends + 1] = each
end

for _, each in ipairs(appends) do
  local stream, after, start, count = each.stream, each.after, each.start, tonumber(each.count)
  move_head(stream, after, each.head)
  plan_many('HSET', key('events', stream), function(put)
    for n = 1, count do put(tostring(after + n), ARGV[start + 2 * n - 1]) end
  end)
  plan_many('HSET', key('bodies', stream), function(put)
    for n = 1, count do
      local body = ARGV[start + 2 * n]
      if body ~= '' then put(tostring(after + n), string.sub(body, 2)) end
    end
  end)
  plan_many('ZADD', key('tags', stream), function(put)
    for entry in lines(each.tags) do put('0', entry) end
  end)
  erase_bodies(stream, each.head, each.erase)
end
return 1`,
);

const RECORD = reading("return call('HGET', key('events', take()), take())");

/**
 * A write whose reply was lost is repeated. The head that it expects lets it in at most once, and if
 * it is refused, the chain tells whether that is because it was let in before.
 */
export function append(keyspace: Keyspace, appends: readonly Append[]): Promise<boolean> {
  const values = appends.flatMap(valuesOf);
  const written = appends.find(({ events }) => events.length > 0);
  return keyspace.attempt(async (isRepeat) => {
    if ((await keyspace.runOnce(APPEND, values)) === 1) return true;
    if (!isRepeat || !written) return false;
    const last = written.events.at(-1)!;
    return (await keyspace.runOnce(RECORD, [written.stream, last.seq])) === recordOf(last);
  });
}

const valuesOf = ({ stream, after, head, events, erase }: Append): Value[] => [
  stream,
  after,
  ...headValues(head),
  lines(erase),
  lines(events.flatMap(({ tags, seq }) => tags.map((tag) => tagEntry(tag, seq)))),
  events.length,
  ...events.flatMap((event) => [recordOf(event), optional(event.body)]),
];
