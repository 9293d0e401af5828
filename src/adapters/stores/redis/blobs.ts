/**
 * Checkpoints are fields beside their stream's head. In a key of their own they could be lost alone,
 * and a scrub would then miss the blobs that they account for.
 */
import type { BlobStore, ProjectionCommit } from "../../../domain/ports/store.ts";
import { REGROUPING } from "./due.ts";
import { integer, optional } from "./encoding.ts";
import type { Keyspace, Value } from "./keyspace.ts";
import { reading, writing } from "./script.ts";

export const ALARM_CLEARING = `
local function clear_alarm(stream)
  local topic = call('HGET', key('stream', stream), 'alarm_topic')
  if not topic then return end
  plan('ZREM', key('alarms', topic), stream)
  plan('HDEL', key('stream', stream), 'alarm_topic', 'alarm_at')
end
`;

export const LISTING_PROJECTIONS = `
local function projections_of(stream)
  local found = {}
  for _, field in ipairs(call('HKEYS', key('stream', stream))) do
    found[#found + 1] = string.match(field, '^checkpoint:(.*)$')
  end
  return found
end
`;

const OF_PROJECTION = `
local stream, projection = take(2)
local state, field = key('stream', stream), 'checkpoint:' .. projection
local blobs = key('blobs', stream .. ':' .. projection)
`;

const CHECKPOINT = reading(OF_PROJECTION, "return call('HGET', state, field)");
const GET = reading(OF_PROJECTION, "return call('HGET', blobs, take())");
const PROJECTIONS = reading(LISTING_PROJECTIONS, "return projections_of(take())");
const ALARM = reading("return call('HMGET', key('stream', take()), 'alarm_topic', 'alarm_at')");
const ALARMS = reading(
  "return call('ZRANGEBYSCORE', key('alarms', take()), '-inf', take(), 'LIMIT', '0', take())",
);

const COMMIT = writing(
  ALARM_CLEARING,
  OF_PROJECTION,
  `
local erasure, expected, checkpoint, alarm, topic, at, removals = take(7)
local held = call('HGET', state, field)
if call('HGET', state, 'erasure') ~= erasure then return 0 end
if (held and '=' .. held or '') ~= expected then return 0 end

-- First, because a full server refuses only a script whose first write takes memory.
plan('HSET', state, field, checkpoint)
-- With no checkpoint to account for them, any blobs here are leftovers.
if not held then plan('UNLINK', blobs) end
plan_many('HDEL', blobs, function(put)
  for n = taken + 1, taken + removals do put(ARGV[n]) end
end)
plan_many('HSET', blobs, function(put)
  for n = taken + removals + 1, #ARGV, 2 do put(ARGV[n], ARGV[n + 1]) end
end)
if alarm ~= 'keep' then clear_alarm(stream) end
if alarm == 'set' then
  plan('HSET', state, 'alarm_topic', topic, 'alarm_at', at)
  plan('ZADD', key('alarms', topic), at, stream)
end
return 1`,
);

const DROP = writing(
  REGROUPING,
  OF_PROJECTION,
  `
plan('UNLINK', blobs)
plan('HDEL', state, field)
if call('HEXISTS', state, 'group') == 1 then regroup(stream, 'none') end`,
);

export const redisBlobs = (keyspace: Keyspace): BlobStore => ({
  checkpoint: async (stream, projection) =>
    (await keyspace.run<string | null>(CHECKPOINT, [stream, projection])) ?? undefined,

  projections: (stream) => keyspace.run(PROJECTIONS, [stream]),

  async get(stream, projection, name) {
    const wanted = [stream, projection, name];
    const bytes = await keyspace.run<Buffer | null>(GET, wanted, { asBytes: true });
    // A copy is aligned, and does not pin the driver's buffers.
    return bytes === null ? undefined : new Uint8Array(bytes);
  },

  // One whose reply was lost reads as refused, and its projector then finds the step done.
  commit: async (change) => (await keyspace.run(COMMIT, valuesOf(change))) === 1,

  alarms: (topic, time, limit) => keyspace.run(ALARMS, [topic, time, integer(limit)]),

  async alarm(stream) {
    const [topic, at] = await keyspace.run<[string, string] | [null, null]>(ALARM, [stream]);
    return topic === null ? undefined : { topic, at: Number(at) };
  },

  async drop(stream, projection) {
    await keyspace.run(DROP, [stream, projection]);
  },
});

function valuesOf(change: ProjectionCommit): Value[] {
  const {
    stream,
    projection,
    erasure,
    expected,
    checkpoint,
    put = [],
    remove = [],
    alarm,
  } = change;
  return [
    stream,
    projection,
    erasure,
    optional(expected),
    checkpoint,
    ...(alarm ? ["set", alarm.topic, alarm.at] : [alarm === null ? "clear" : "keep", "", ""]),
    remove.length,
    ...remove,
    ...[...put].flatMap(([name, { buffer, byteOffset, length }]) => [
      name,
      Buffer.from(buffer, byteOffset, length),
    ]),
  ];
}
