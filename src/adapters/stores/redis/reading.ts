import type { StoredEvent } from "../../../domain/codec.ts";
import type { LookUp, ReadRange } from "../../../domain/ports/store.ts";
import { eventOf, type EventReply, integer, lines, quoted, SEQ_DIGITS } from "./encoding.ts";
import type { Keyspace } from "./keyspace.ts";
import { reading } from "./script.ts";

const FETCHING = `
local stream = take()
local events, bodies, tags = key('events', stream), key('bodies', stream), key('tags', stream)
local found, length = {}, 0

local function fetch(seq)
  local record = call('HGET', events, tostring(seq))
  if not record then return end
  local body = call('HGET', bodies, tostring(seq))
  found[#found + 1], length = { seq, record, body }, length + #(body or '')
end

local function seq_of(entry) return tonumber(string.sub(entry, -${SEQ_DIGITS})) end
`;

const READ = reading(
  FETCHING,
  `
local after, through, limit, max_length = tonumber(take()), tonumber(take()), tonumber(take()), tonumber(take())
local is_backward, tag = take() == 'backward', take()
local function wants_more() return #found < limit and length < max_length end

if tag == '' then
  -- An audit must see the events that a damaged head leaves out.
  local last = math.max(tonumber(call('HGET', key('stream', stream), 'seq')) or 0, call('HLEN', events))
  local from, to, step = after + 1, math.min(through, last), 1
  if is_backward then from, to, step = to, from, -1 end
  for seq = from, to, step do
    if not wants_more() then break end
    fetch(seq)
  end
  return found
end

local function entry_at(seq) return tag .. string.format('%0${SEQ_DIGITS}d', seq) end
local command, from, to = 'ZRANGEBYLEX', '(' .. entry_at(after), '[' .. entry_at(through)
if is_backward then command, from, to = 'ZREVRANGEBYLEX', to, from end
while wants_more() do
  local page = call(command, tags, from, to, 'LIMIT', '0', tostring(math.min(limit - #found, 256)))
  if #page == 0 then break end
  for _, entry in ipairs(page) do
    if wants_more() then fetch(seq_of(entry)) end
  end
  from = '(' .. page[#page]
end
return found`,
);

const LOOK_UP = reading(
  FETCHING,
  `
local seen = {}
local function fetch_once(seq)
  if not seen[seq] then fetch(seq) end
  seen[seq] = true
end
for seq in lines(take()) do fetch_once(tonumber(seq)) end
for tag in lines(take()) do
  -- A colon comes just after the digits.
  for _, entry in ipairs(call('ZRANGEBYLEX', tags, '(' .. tag, '(' .. tag .. ':')) do
    fetch_once(seq_of(entry))
  end
end
return found`,
);

export async function read(
  keyspace: Keyspace,
  stream: string,
  { after = 0, through = Infinity, tag, limit, maxLength = Infinity, newestFirst }: ReadRange,
): Promise<StoredEvent[]> {
  const found = await keyspace.run<EventReply[]>(READ, [
    stream,
    ...[after, through, limit, maxLength].map(integer),
    newestFirst ? "backward" : "forward",
    tag === undefined ? "" : quoted(tag),
  ]);
  return found.map(eventOf);
}

export async function lookUp(
  keyspace: Keyspace,
  stream: string,
  { seqs = [], tags = [] }: LookUp,
): Promise<StoredEvent[]> {
  const wanted = [lines(seqs), lines(tags.map(quoted))];
  return (await keyspace.run<EventReply[]>(LOOK_UP, [stream, ...wanted])).map(eventOf);
}
