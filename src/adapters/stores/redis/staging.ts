import { type Graft, stagingStream } from "../../../domain/ports/store.ts";
import { ADVANCING } from "./appending.ts";
import { ALARM_CLEARING, LISTING_PROJECTIONS } from "./blobs.ts";
import { headValues, lines, SEQ_DIGITS } from "./encoding.ts";
import type { Keyspace } from "./keyspace.ts";
import { writing } from "./script.ts";

const DISCARDS_PER_CALL = 100;
/** A receipt outlives the longest that its graft could go on being repeated by this much. */
const RECEIPT_MARGIN_MS = 600_000;

const REMOVING = `${ALARM_CLEARING}${LISTING_PROJECTIONS}
local function remove(stream)
  clear_alarm(stream)
  for _, projection in ipairs(projections_of(stream)) do
    plan('UNLINK', key('blobs', stream .. ':' .. projection))
  end
  for _, kind in ipairs({ 'stream', 'events', 'bodies', 'tags', 'erasures' }) do
    plan('UNLINK', key(kind, stream))
  end
  plan('ZREM', key('staging'), stream)
end
`;

const GRAFT = writing(
  ADVANCING,
  REMOVING,
  `
local receipt, receipt_ms, stream, staging, after, mode, erase = take(7)
local head = take_head()
if call('EXISTS', key('grafted', receipt)) == 1 then return 1 end
local count = end_of(staging)
local offset = head.seq - count
after = tonumber(after)
if after and end_of(stream) ~= after then return 0 end
if offset ~= (mode == 'replace' and 0 or after) then return 0 end
local overrun = mode ~= 'replace' and overrun_of(stream, offset)
if overrun then return overrun end

local function move_fields(kind)
  local from = key(kind, staging)
  if call('HLEN', from) == 0 then return end
  if offset == 0 then return plan('RENAME', from, key(kind, stream)) end
  plan_many('HSET', key(kind, stream), function(put)
    for seq = 1, count do
      local value = call('HGET', from, tostring(seq))
      if value then put(tostring(seq + offset), value) end
    end
  end)
end

local function move_tags()
  local from = key('tags', staging)
  local function page_after(entry)
    return call('ZRANGEBYLEX', from, '(' .. entry, '+', 'LIMIT', '0', '1000')
  end
  local page = page_after('')
  if #page == 0 then return end
  if offset == 0 then return plan('RENAME', from, key('tags', stream)) end
  plan_many('ZADD', key('tags', stream), function(put)
    while #page > 0 do
      for _, entry in ipairs(page) do
        local tag, seq = string.sub(entry, 1, -${SEQ_DIGITS} - 1), string.sub(entry, -${SEQ_DIGITS})
        put('0', tag .. string.format('%0${SEQ_DIGITS}d', seq + offset))
      end
      page = page_after(page[#page])
    end
  end)
end

plan('SET', key('grafted', receipt), '1', 'PX', receipt_ms)
if mode == 'replace' then remove(stream) end
move_head(stream, offset, head)
move_fields('events')
move_fields('bodies')
move_tags()
remove(staging)
erase_bodies(stream, head, erase)
return 1`,
);

const DISCARD = writing(
  REMOVING,
  `
local start, limit = take(2)
local found = call('ZRANGEBYLEX', key('staging'), '[' .. start, '(' .. start .. '\\255', 'LIMIT', '0', limit)
for _, staging in ipairs(found) do remove(staging) end
return #found`,
);

/**
 * A receipt tells a repeat that the graft was made. The chain could not: a replacement may end in the
 * very event that it replaces.
 */
export async function graft(keyspace: Keyspace, change: Graft): Promise<boolean> {
  const { stream, staging, after = "", replaces, erase, head } = change;
  const { timeoutMs, reconnectMs } = keyspace.settings;
  const receipt = [crypto.randomUUID(), 2 * timeoutMs + reconnectMs + RECEIPT_MARGIN_MS];
  const what = [stream, staging, after, replaces ? "replace" : "extend", lines(erase)];
  return (await keyspace.run(GRAFT, [...receipt, ...what, ...headValues(head)])) === 1;
}

export async function discard(keyspace: Keyspace, stream: string | undefined): Promise<void> {
  const start = stream === undefined ? "~" : stagingStream(stream, "");
  let removed: number;
  do removed = await keyspace.run<number>(DISCARD, [start, DISCARDS_PER_CALL]);
  while (removed === DISCARDS_PER_CALL);
}
