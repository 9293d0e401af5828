import { expect } from "vitest";
import { isLive } from "../../src/domain/events.ts";
import { byRank } from "../../src/domain/family.ts";
import { matches } from "../../src/domain/filter.ts";
import { Ledger } from "../../src/domain/ledger.ts";
import { Memories } from "../../src/domain/memory.ts";
import { compareText } from "../../src/domain/text.ts";
import { endOf, isoOf, periodOf, startOf } from "../../src/domain/time.ts";
import { Transaction } from "../../src/actors/transaction.ts";
import { ARCHIVE, Archive } from "../../src/projections/archive/index.ts";
import { LogView } from "../../src/projections/log-view.ts";
import { all } from "../api/support.ts";

export const archiveOf = (store, stream) => new Archive(store, stream, () => Promise.resolve());

export async function catchUp(archive, steps = Infinity) {
  const { signal } = new AbortController();
  for (let left = steps; left > 0 && !(await archive.step(signal)); left--);
}

export async function partsOf(store, stream) {
  const text = await store.blobs.checkpoint(stream, ARCHIVE);
  return text ? JSON.parse(text.slice(text.indexOf(" "))).parts : [];
}

export async function damage(store, stream, blob) {
  const bytes = Uint8Array.from(await store.blobs.get(stream, ARCHIVE, blob));
  bytes[bytes.length >> 1] ^= 1;
  await overwrite(store, stream, blob, bytes);
}

export async function overwrite(store, stream, blob, bytes) {
  const checkpoint = await store.blobs.checkpoint(stream, ARCHIVE);
  const { erasure } = await store.log.head(stream);
  const put = new Map([[blob, bytes]]);
  await store.blobs.commit({
    stream,
    projection: ARCHIVE,
    expected: checkpoint,
    checkpoint,
    erasure,
    put,
  });
}

export const newId = () => crypto.randomUUID().replaceAll("-", "");

/** Appends events with no engine, so that no projector hears of them. */
export async function append(store, stream, events, now) {
  const transaction = new Transaction(await LogView.open(store.log, stream), now, newId);
  await transaction.apply({ events, reply: () => undefined });
  await store.log.append([transaction.toAppend(stream)]);
}

const EVER = { start: -Infinity, end: Infinity };

const whenOf = (m) => startOf(m.occurredAt ?? m.validFrom ?? m.saidAt ?? m.recordedAt);

function counted(names) {
  const counts = new Map();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts];
}

/** The archive's answers, worked out the slow way from a ledger of the whole log. */
async function answersOfLog(store, stream, now) {
  const events = [];
  for await (const page of (await LogView.open(store.log, stream)).scan()) events.push(...page);
  const ledger = Ledger.of(events);
  const memories = new Memories(ledger, now);
  const members = events
    .filter((e) => isLive(e, "memory.saved"))
    .map((e) => ledger.add(e))
    .toReversed();
  const rows = members.map((member) => ({ member, memory: memories.view(member) }));
  const list = ({ status = "current", filter }) =>
    rows
      .map(({ memory }) => memory)
      .filter((m) => (status === "all" || m.status === status) && matches(m, filter));
  return {
    list,
    entities: counted(list({}).flatMap(({ entities }) => entities))
      .toSorted((a, b) => b[1] - a[1] || compareText(a[0], b[0]))
      .map(([name, count]) => ({ name, memories: count })),
    conflicts: members
      .toSorted((a, b) => byRank(b, a))
      .flatMap((newer) =>
        memories
          .family(newer)
          .rivals(newer)
          .filter((older) => byRank(older, newer) < 0)
          .map((older) => [memories.view(older), memories.view(newer)]),
      ),
    timeline({ asOf, until, filter }) {
      const matching = rows
        .filter(({ member }) => memories.wasTrue(member, asOf ? periodOf(asOf) : EVER))
        .map(({ memory }) => memory)
        .filter((memory) => matches(memory, filter))
        .toSorted((a, b) => whenOf(b) - whenOf(a));
      return {
        items: matching.filter((memory) => !until || whenOf(memory) < endOf(until)),
        months: counted(matching.map((memory) => isoOf(whenOf(memory)).slice(0, 7))).map(
          ([month, count]) => ({ month, memories: count }),
        ),
      };
    },
  };
}

export async function expectAnswersOfLog(archive, store, stream, now, { limit, lists, timelines }) {
  const expected = await answersOfLog(store, stream, now);
  expect(await archive.entities(now)).toEqual(expected.entities);
  expect(await archive.conflicts(now)).toEqual(expected.conflicts);
  for (const options of lists) {
    const items = await all((paging) => archive.list({ ...options, ...paging, limit }, now));
    expect(items).toEqual(expected.list(options));
  }
  for (const options of timelines) {
    const { items, months } = expected.timeline(options);
    const found = await all(async (paging) => {
      const page = await archive.timeline({ ...options, ...paging, limit }, now);
      expect(page.months).toEqual(months);
      return page;
    });
    expect(found).toEqual(items);
  }
}
