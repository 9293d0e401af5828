/** A stream's leases are one hash, from the work to when its lease ends and who holds it. */
import type { Leases } from "../../../domain/ports/leases.ts";
import { due, dueWhere } from "./due.ts";
import type { Keyspace } from "./keyspace.ts";
import { writing } from "./script.ts";

const HOLDING = `
local time = now()
local function holder_of(lease)
  local ends_at, holder = string.match(lease or '', '^(%d+) (.*)$')
  return ends_at and tonumber(ends_at) > time and holder
end
`;

const TAKE = writing(
  HOLDING,
  `
local stream, work, holder, duration = take(4)
local leases = key('leases', stream)
local current = holder_of(call('HGET', leases, work))
if current and current ~= holder then return 0 end
plan('HSET', leases, work, string.format('%.0f ', time + duration) .. holder)
-- So that a node which dies leaves nothing behind.
if call('PTTL', leases) < tonumber(duration) then plan('PEXPIRE', leases, duration) end
return 1`,
);

const RELEASE = writing(
  HOLDING,
  `
local stream, work, holder = take(3)
local leases = key('leases', stream)
if holder_of(call('HGET', leases, work)) == holder then plan('HDEL', leases, work) end`,
);

const UNATTENDED = dueWhere(`${HOLDING}
local overdue_since = time - take()
local function is_wanted(stream)
  local state = call('HMGET', key('stream', stream), 'group', 'due_since')
  if state[1] == 'none' and (tonumber(state[2]) or 0) > overdue_since then return false end
  for _, lease in ipairs(call('HVALS', key('leases', stream))) do
    if holder_of(lease) then return false end
  end
  return true
end`);

export const redisLeases = (keyspace: Keyspace): Leases => ({
  take: async ({ stream, work, holder }, durationMs) =>
    (await keyspace.run(TAKE, [stream, work, holder, Math.ceil(durationMs)])) === 1,

  async release({ stream, work, holder }) {
    await keyspace.run(RELEASE, [stream, work, holder]);
  },

  unattended: (workers, graceMs, page) => due(keyspace, workers, page, [UNATTENDED, graceMs]),
});
