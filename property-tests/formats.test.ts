/** Damaged bytes are refused for what they are, or mean just what they meant before. */
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { formatHead, parseHead } from "../src/domain/saved-head.ts";
import { AnnalsError, auditLog } from "../src/index.ts";
import { lexicalFormat } from "../src/projections/lexical/segment.ts";
import { checksumOf, DamagedSegment, pack, unpack } from "../src/projections/segments/container.ts";
import { vectorFormat } from "../src/projections/vector/segment.ts";
import { eventsOf, openUnmanaged, user } from "../test/api/support.ts";
import { runs, stateOf, withDevices } from "./histories.ts";

const passphrase = "correct horse";
const position = fc.nat(2 ** 20);
const ODD_VALUES = [null, true, -1, 0.5, 1e300, "", "x", [], {}, undefined];

const byteDamage = fc.oneof(
  fc.record({ flip: position, bit: fc.nat(7) }),
  fc.record({ cut: position }),
  fc.record({ splice: position, removes: fc.nat(40), adds: fc.uint8Array({ maxLength: 8 }) }),
);
/** These leave every line valid JSON, and so get further than a broken byte does. */
const lineDamage = fc.oneof(
  fc.record({ line: position, copies: fc.constantFrom(0, 2) }),
  fc.record({ line: position, swapsWith: position }),
  {
    weight: 4,
    arbitrary: fc.record({
      line: position,
      field: position,
      value: fc.constantFrom(...ODD_VALUES),
    }),
  },
);
const textDamage = fc.oneof(byteDamage, lineDamage);

function damaged(original: Uint8Array, damage): Buffer {
  const bytes = Buffer.from(original);
  if ("line" in damage) return Buffer.from(withDamagedLine(bytes.toString(), damage));
  const at = (damage.flip ?? damage.cut ?? damage.splice) % bytes.length;
  if ("cut" in damage) return bytes.subarray(0, at);
  if ("flip" in damage) return bytes.fill(bytes[at] ^ (1 << damage.bit), at, at + 1);
  return Buffer.concat([bytes.subarray(0, at), damage.adds, bytes.subarray(at + damage.removes)]);
}

function withDamagedLine(text: string, { line, copies, swapsWith, field, value }): string {
  const records = text
    .trimEnd()
    .split("\n")
    .map((each) => JSON.parse(each));
  const at = line % records.length;
  const fieldsOf = (holder) =>
    holder && typeof holder === "object"
      ? Object.keys(holder).flatMap((key) => [{ holder, key }, ...fieldsOf(holder[key])])
      : [];
  if (copies !== undefined) records.splice(at, 1, ...Array(copies).fill(records[at]));
  else if (swapsWith !== undefined) {
    const other = swapsWith % records.length;
    [records[at], records[other]] = [records[other], records[at]];
  } else {
    const fields = fieldsOf(records[at]);
    const { holder, key } = fields[field % fields.length];
    holder[key] = value;
  }
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

const refusedAs = (codes: RegExp) => (error: unknown) => {
  expect(error).toBeInstanceOf(AnnalsError);
  expect(error).toMatchObject({ code: expect.stringMatching(codes) });
  return undefined;
};
const refusedFile = refusedAs(/^(file_damaged|file_unrecognised|wrong_passphrase|store_too_new)$/);

const sample = {};
beforeAll(async () => {
  const annals = await openUnmanaged();
  const ana = annals.scope({ user: "ana" });
  const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
  await ana.observe({ conversation: "c", messages: [user("I moved to Tromsø 🐈.")] });
  await ana.correct((await ana.remember("Keeps bees")).id, "Keeps hens");
  await ana.forget((await ana.remember("Owes money")).id);
  Object.assign(sample, {
    state: await stateOf(ana),
    head: (await annals.audit()).head,
    log: await bytesOf(annals.log()),
    backup: await bytesOf(annals.backup({ passphrase, workFactor: 10 })),
    export: await bytesOf(ana.export()),
  });
  await annals.close();
});

it("passes a log file only if its events are unchanged", () =>
  fc.assert(
    fc.asyncProperty(textDamage, async (damage) => {
      const audit = await auditLog(damaged(sample.log, damage)).catch(refusedFile);
      if (audit?.ok) expect(audit.head).toBe(sample.head);
    }),
    runs(300),
  ));

it("restores a backup whole, or leaves the store untouched", () =>
  fc.assert(
    fc.asyncProperty(byteDamage, (damage) =>
      withDevices(async (open) => {
        const { annals, scope } = await open();
        const file = damaged(sample.backup, damage);
        // A flipped bit can ask for a far slower key, which is refused too, but not quickly.
        fc.pre(!/^-> scrypt \S+ (1[3-9]|20)$/m.test(file.toString("latin1")));
        const report = await annals.restore(file, { passphrase }).catch(refusedFile);
        if (report) expect(file).toEqual(Buffer.from(sample.backup));
        else expect(await eventsOf(scope)).toEqual([]);
      }),
    ),
    runs(100),
  ));

it("imports all of an export's memories, or none and says why, and never an altered text", () =>
  fc.assert(
    fc.asyncProperty(textDamage, (damage) =>
      withDevices(async (open) => {
        const { scope } = await open();
        const report = await scope
          .import([new Blob([damaged(sample.export, damage)])])
          .catch(refusedAs(/^(import_unrecognised|import_unreadable|store_too_new)$/));
        const { memories, messages } = await stateOf(scope);
        expect([[], sample.state.memories]).toContainEqual(memories);
        if (report?.problems.length === 0) expect(memories).toEqual(sample.state.memories);
        // Messages follow the checksum, and each stands or falls alone.
        const contentsOf = (all) => all.map(({ content }) => content);
        expect([[], contentsOf(sample.state.messages)]).toContainEqual(contentsOf(messages));
        if (report?.problems.length === 0)
          expect(messages).toHaveLength(sample.state.messages.length);
      }),
    ),
    runs(200),
  ));

const hex = (length: number) => fc.stringMatching(new RegExp(`^[0-9a-f]{${length}}$`));
const heads = fc
  .array(fc.tuple(hex(32), fc.record({ seq: fc.nat(), hash: hex(64) })), { maxLength: 12 })
  .map((entries) => new Map(entries));

it("reads back a saved head, and never reads a damaged one as covering fewer streams", () =>
  fc.assert(
    fc.asyncProperty(heads, byteDamage, async (head, damage) => {
      expect(parseHead(formatHead(head))).toEqual(head);
      const parse = async () =>
        parseHead(damaged(Buffer.from(formatHead(head)), damage).toString());
      const parsed = await parse().catch(refusedAs(/^invalid_input$/));
      if (parsed) expect(parsed.size).toBe(head.size);
    }),
    runs(300),
  ));

const sections = fc.array(fc.uint8Array({ maxLength: 40 }), { maxLength: 12 });

it("reads back a segment at any alignment, and refuses one that is damaged", () =>
  fc.assert(
    fc.property(sections, fc.nat(8), byteDamage, (parts, offset, damage) => {
      const packed = pack(parts);
      const next = unpack(Uint8Array.of(...Array(offset).fill(0), ...packed).subarray(offset));
      expect(parts.map(() => next(Uint8Array))).toEqual(parts);
      const bytes = damaged(packed, damage);
      if (!bytes.equals(packed)) expect(() => unpack(bytes)).toThrow(DamagedSegment);
    }),
    runs(500),
  ));

it.each([
  ["lexical", lexicalFormat],
  ["vector", vectorFormat],
])("stays inside a %s segment that is damaged under a valid checksum", (_, format) => {
  const columns = fc.array(fc.float64Array({ maxLength: 3 }), { minLength: 4, maxLength: 12 });
  fc.assert(
    fc.property(columns, byteDamage, (parts, damage) => {
      const bytes = damaged(pack(parts), damage);
      if (bytes.length >= 4) bytes.writeUInt32LE(checksumOf(bytes));
      let decoded: object;
      try {
        decoded = format.decode(bytes);
      } catch (error) {
        expect(error).toBeInstanceOf(DamagedSegment);
        return;
      }
      const size = Object.values(decoded).reduce((sum, part) => sum + (part.byteLength ?? 0), 0);
      expect(size).toBeLessThanOrEqual(bytes.length);
    }),
    runs(500),
  );
});
