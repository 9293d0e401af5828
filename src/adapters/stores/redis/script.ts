/**
 * Every call is one Lua script, which first checks the format, so that a server that has lost its
 * data is never taken for an empty store.
 *
 * Redis does not undo a script that fails halfway. So a script only plans its writes, and they are
 * made once it has returned and each is known to be allowed. It does not see its own writes.
 */
import { createHash } from "node:crypto";

export const FORMAT_VERSION = 1;

export interface Script {
  readonly text: string;
  readonly sha: string;
}

const PRELUDE = `
local call = redis.call
local format = call('GET', KEYS[1])
if format ~= '${FORMAT_VERSION}' then
  return redis.error_reply('FORMAT ' .. (tonumber(format) or 'none'))
end

local prefix = string.sub(KEYS[1], 1, -#'format' - 1)
local function key(kind, name) return prefix .. kind .. (name and ':' .. name or '') end

local taken = 0
local function take(count)
  taken = taken + (count or 1)
  return unpack(ARGV, taken - (count or 1) + 1, taken)
end
local function lines(text) return string.gmatch(text, '[^\\n]+') end

local function now()
  local time = call('TIME')
  return time[1] * 1000 + math.floor(time[2] / 1000)
end
`;

const PLANNING = `
local planned = {}
local function plan(command, target, ...)
  planned[#planned + 1] = { command = command, target = target, ... }
end

-- For any number of members, which fill passes to put. They go in batches that unpack can take.
local function plan_many(command, target, fill)
  planned[#planned + 1] = { command = command, target = target, fill = fill, '0', '0' }
end

local TYPES = { HSET = 'hash', HDEL = 'hash', ZADD = 'zset', ZREM = 'zset', XADD = 'stream' }

local function refusal_of(write)
  local wanted = TYPES[write.command]
  local found = wanted and call('TYPE', write.target).ok
  if found ~= wanted and found ~= 'none' then
    return 'WRONGTYPE ' .. write.target .. ' is a ' .. found .. ', and not a ' .. wanted
  end
  -- Redis 6 has no way to ask.
  if redis.acl_check_cmd and not redis.acl_check_cmd(write.command, write.target, unpack(write)) then
    return 'NOPERM this user may not run ' .. write.command .. ' on ' .. write.target
  end
end

local function make(write)
  if not write.fill then return call(write.command, write.target, unpack(write)) end
  local batch = {}
  local function flush()
    if #batch > 0 then call(write.command, write.target, unpack(batch)) end
    batch = {}
  end
  write.fill(function(first, second)
    batch[#batch + 1] = first
    batch[#batch + 1] = second
    if #batch >= 1000 then flush() end
  end)
  flush()
end
`;

function compiled(text: string): Script {
  return { text, sha: createHash("sha1").update(text).digest("hex") };
}

export const reading = (...parts: string[]): Script => compiled(PRELUDE + parts.join("\n"));

export const writing = (...parts: string[]): Script =>
  compiled(`${PRELUDE}${PLANNING}
local result = (function() ${parts.join("\n")} end)()
if type(result) == 'table' and result.err then return result end
for _, write in ipairs(planned) do
  local refusal = refusal_of(write)
  if refusal then return redis.error_reply(refusal) end
end
for _, write in ipairs(planned) do make(write) end
return result`);
