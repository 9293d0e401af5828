/**
 * Which streams have work. A stream is in one group, named for the list of every kind of worker that
 * has settled it, so a search passes over whole groups and never visits a settled stream. The group
 * `none` holds those that no worker has settled. A staging stream is in no group.
 */
import type { StreamPage } from "../../../domain/ports/store.ts";
import { integer, quoted } from "./encoding.ts";
import type { Keyspace, Value } from "./keyspace.ts";
import { reading, type Script, writing } from "./script.ts";

export const REGROUPING = `
-- Any more arguments are fields of the stream, to set in the same command.
local function regroup(stream, group, ...)
  local old = call('HGET', key('stream', stream), 'group')
  plan('HSET', key('stream', stream), 'group', group, ...)
  if old == group then return end
  if old then plan('ZREM', key('settled', old), stream) end
  plan('ZADD', key('settled', group), '0', stream)
end
`;

const SETTLE = writing(
  REGROUPING,
  `
local stream, seq, workers = take(3)
local state = call('HMGET', key('stream', stream), 'seq', 'group')
if state[1] ~= seq or not state[2] then return end
local kinds = { workers }
for kind in lines(call('HGET', key('groups'), state[2]) or '') do
  if kind == workers then return end
  kinds[#kinds + 1] = kind
end
table.sort(kinds)
local list = table.concat(kinds, '\\n')
local group = redis.sha1hex(list)
if call('HEXISTS', key('groups'), group) == 0 then
  -- New groups are rare, which makes this the time to forget the empty ones.
  for _, other in ipairs(call('HKEYS', key('groups'))) do
    if call('EXISTS', key('settled', other)) == 0 then plan('HDEL', key('groups'), other) end
  end
  plan('HSET', key('groups'), group, list)
end
regroup(stream, group)`,
);

/** A script that finds a page of each group's due streams. `filter` defines `is_wanted(stream)`. */
export const dueWhere = (filter: string): Script =>
  reading(
    "local workers, after, limit = take(3)",
    filter,
    `
local found = {}
local function search(group)
  local from, wanted = after, tonumber(limit)
  while wanted > 0 do
    local page = call('ZRANGEBYLEX', key('settled', group), '(' .. from, '+', 'LIMIT', '0', limit)
    if #page == 0 then return end
    for _, stream in ipairs(page) do
      if wanted > 0 and is_wanted(stream) then found[#found + 1], wanted = stream, wanted - 1 end
    end
    from = page[#page]
  end
end

search('none')
local groups = call('HGETALL', key('groups'))
for n = 1, #groups, 2 do
  local list = '\\n' .. groups[n + 1] .. '\\n'
  if not string.find(list, '\\n' .. workers .. '\\n', 1, true) then search(groups[n]) end
end
return found`,
  );

const DUE = dueWhere("local function is_wanted() return true end");

export async function due(
  keyspace: Keyspace,
  workers: string,
  { after = "", limit }: StreamPage,
  [script, ...values]: [Script, ...Value[]] = [DUE],
): Promise<string[]> {
  const search = [quoted(workers), after, integer(limit), ...values];
  // Lua would sort by the server's locale.
  return (await keyspace.run<string[]>(script, search)).toSorted().slice(0, limit);
}

export async function settle(keyspace: Keyspace, stream: string, seq: number, workers: string) {
  await keyspace.run(SETTLE, [stream, seq, quoted(workers)]);
}
