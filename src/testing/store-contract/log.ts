/** Appending, reading, looking up and erasing. */
import type { ReadRange } from "../../domain/ports/store.ts";
import { expectSame as same } from "../expectations.ts";
import { A, B, C, sampleAppend, sampleEvent } from "../store-samples.ts";
import { ALL, ascending, bytesOf, type Check, seqsOf } from "./check.ts";

export const LOG_CHECKS: Record<string, Check> = {
  async "holds nothing at first, and reading creates nothing"({ log, blobs }) {
    same(await log.head(A), undefined, "head");
    same(await log.read(A, ALL), [], "read");
    same(await log.lookUp(A, { seqs: [1], tags: ["odd"] }), [], "lookUp");
    same(await log.erasedAfter(A, 0), [], "erasedAfter");
    same(await blobs.checkpoint(A, "p"), undefined, "checkpoint");
    same(await blobs.projections(A), [], "projections");
    same(await bytesOf(blobs, "x"), undefined, "get");
    await log.settle(A, 0, "w");
    await blobs.drop(A, "p", { rows: true });
    await log.purge();
    same(await log.streams(ALL), [], "streams");
    same(await log.due("w", ALL), [], "due");
  },

  async "gives back the head and the exact text of each event"({ log }) {
    const bodies = ['{ "b": 1.0,  "a": "\\u0000" }', null, "", "猫 🐈 é e\u0301 '; --\r\n", "007"];
    const append = sampleAppend(A, 0, 5, { bodyOf: (seq) => bodies[seq - 1] ?? null });
    same(await log.append([append]), true, "append");
    same(await log.head(A), append.head, "head");
    const events = bodies.map((body, index) => sampleEvent(index + 1, body));
    same(await log.read(A, ALL), events, "events");
  },

  async "holds a body of several megabytes"({ log }) {
    const body = "0123456789abcdeø".repeat(2 ** 18);
    await log.append([sampleAppend(A, 0, 1, { bodyOf: () => body })]);
    same((await log.read(A, ALL))[0]?.body === body, true, "the body is unchanged");
  },

  async "refuses an append that does not follow the head"({ log }) {
    same(await log.append([sampleAppend(A, 1, 2)]), false, "past the end of an empty stream");
    same(await log.streams(ALL), [], "streams");
    await log.append([sampleAppend(A, 0, 2)]);
    for (const after of [0, 1, 3]) {
      const stale = sampleAppend(A, after, after + 2, { erase: [1] });
      same(await log.append([stale]), false, `append after ${after}`);
    }
    same(await log.read(A, ALL), [sampleEvent(1), sampleEvent(2)], "events");
    same(await log.append([sampleAppend(A, 2, 3)]), true, "append at the head");
  },

  async "appends to several streams, all or none"({ log }) {
    await log.append([sampleAppend(B, 0, 1)]);
    same(await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 0, 2)]), false, "one is stale");
    same(await log.streams(ALL), [B], "streams");
    same(await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 1, 3)]), true, "none is stale");
    same([(await log.head(A))?.seq, (await log.head(B))?.seq], [2, 3], "heads");
  },

  async "reads ranges, in either direction, with or without a tag"({ log }) {
    await log.append([sampleAppend(A, 0, 7), sampleAppend(B, 0, 20)]);
    await log.append([sampleAppend(A, 7, 12)]);
    const cases: [ReadRange, number[]][] = [
      [{ limit: 3 }, [1, 2, 3]],
      [{ limit: 0 }, []],
      [{ after: 8, ...ALL }, [9, 10, 11, 12]],
      [{ through: 2, ...ALL }, [1, 2]],
      [{ after: 10, through: 99, ...ALL }, [11, 12]],
      [{ after: 12, ...ALL }, []],
      [{ after: 5, through: 3, ...ALL }, []],
      [{ limit: 2, newestFirst: true }, [12, 11]],
      [{ after: 2, through: 5, newestFirst: true, ...ALL }, [5, 4, 3]],
      [{ tag: "odd", ...ALL }, [1, 3, 5, 7, 9, 11]],
      [{ tag: "even", after: 2, through: 8, ...ALL }, [4, 6, 8]],
      [{ tag: "odd", through: 10, limit: 2, newestFirst: true }, [9, 7]],
      [{ tag: "n:1", ...ALL }, [1]],
      [{ tag: "n:13", ...ALL }, []],
    ];
    for (const [range, seqs] of cases) {
      same(seqsOf(await log.read(A, range)), seqs, JSON.stringify(range));
    }
  },

  async "stops a read at about maxLength, and always makes progress"({ log }) {
    await log.append([sampleAppend(A, 0, 20, { bodyOf: () => "x".repeat(1000) })]);
    const read = async (range: Partial<ReadRange>) =>
      seqsOf(await log.read(A, { ...ALL, ...range }));
    same(await read({ maxLength: 1 }), [1], "a body longer than maxLength");
    same(await read({ maxLength: 3000 }), [1, 2, 3], "oldest first");
    same(await read({ maxLength: 2000, tag: "odd", newestFirst: true }), [19, 17], "newest first");
    same(await read({ maxLength: 9000, limit: 2 }), [1, 2], "the limit still holds");
  },

  async "looks up by position and by tag, once each"({ log }) {
    await log.append([sampleAppend(A, 0, 6), sampleAppend(B, 0, 9)]);
    const found = await log.lookUp(A, { seqs: [2, 2, 3, 0, 8], tags: ["odd", "n:3", "n:9"] });
    const events = [1, 2, 3, 5].map((seq) => sampleEvent(seq));
    same(
      found.toSorted((a, b) => a.seq - b.seq),
      events,
      "events",
    );
    same(await log.lookUp(A, {}), [], "nothing wanted");
  },

  async "looks up more than a statement has parameters"({ log }) {
    await log.append([sampleAppend(A, 0, 100)]);
    const seqs = Array.from({ length: 70_000 }, (_, index) => index + 1);
    same((await log.lookUp(A, { seqs })).length, 100, "by position");
    same((await log.lookUp(A, { tags: seqs.map((seq) => `n:${seq}`) })).length, 100, "by tag");
  },

  async "erases bodies, and keeps their envelopes, hashes and tags"({ log }) {
    await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 0, 1)]);
    await log.append([sampleAppend(A, 2, 4, { erase: [1, 3] })]);
    await log.purge();
    const [first, third] = [sampleEvent(1, null), sampleEvent(3, null)];
    same(await log.read(A, ALL), [first, sampleEvent(2), third, sampleEvent(4)], "events");
    same(await log.read(A, { tag: "odd", ...ALL }), [first, third], "by tag");
    same(await log.lookUp(A, { tags: ["n:1"] }), [first], "looked up");
    same(await log.read(B, ALL), [sampleEvent(1)], "another stream");
  },

  async "lists erasures by where their append ended"({ log }) {
    await log.append([sampleAppend(A, 0, 4), sampleAppend(B, 0, 1)]);
    await log.append([sampleAppend(A, 4, 6, { erase: [3, 1] })]);
    await log.append([sampleAppend(A, 6, 7, { erase: [2] })]);
    const after = async (seq: number) => ascending(await log.erasedAfter(A, seq));
    same(
      [await after(0), await after(5)],
      [
        [1, 2, 3],
        [1, 2, 3],
      ],
      "before both",
    );
    same([await after(6), await after(7)], [[2], []], "after each");
    same(await log.erasedAfter(B, 0), [], "another stream");
  },

  async "lists streams in order, in pages"({ log }) {
    for (const stream of [C, A, B]) await log.append([sampleAppend(stream, 0, 1)]);
    same(await log.streams({ limit: 2 }), [A, B], "first page");
    same(await log.streams({ after: B, limit: 2 }), [C], "second page");
    same(await log.streams({ after: "ab", ...ALL }), [B, C], "after an id that is not there");
  },
};
