import { describe, expect, it } from "vitest";
import { file, jsonLines, read, zip } from "./support.ts";

const header = { format: "annals-export", version: 1, scope: { user: "ana" } };
const first = { envelope: { id: "e1" }, body: { text: "NUL \0 and half \ud83d" } };
const erased = { envelope: { id: "e2" }, body: null };
const end = { end: true, events: 2 };
const readLines = (...lines: unknown[]) => read([file("a.txt", jsonLines(...lines))]);

describe("an Annals export", () => {
  it("passes events on untouched, with their lines", async () => {
    expect((await readLines(header, first, "", erased, end, " ")).items).toEqual([
      { type: "event", file: "a.txt", line: 2, ...first },
      { type: "event", file: "a.txt", line: 4, ...erased },
    ]);
  });

  it("may be zipped, in UTF-16, with CRLF and no final newline", async () => {
    const text = jsonLines("", header, first, erased, end).trimEnd().replaceAll("\n", "\r\n");
    const bytes = await zip({ a: Buffer.from(`\ufeff${text}`, "utf16le") });
    expect((await read([file("x.zip", bytes)])).items).toEqual([
      { type: "event", file: "x.zip/a", line: 3, ...first },
      { type: "event", file: "x.zip/a", line: 4, ...erased },
    ]);
  });

  it("may be empty", async () => {
    expect((await readLines(header, { end: true, events: 0 })).items).toEqual([]);
  });

  it("of a later version asks for an upgrade", async () => {
    await expect(readLines({ ...header, version: 2 }, first)).rejects.toMatchObject({
      code: "import_unrecognised",
      message: expect.stringMatching(/a\.txt is a version 2 export.*Upgrade/),
    });
  });

  it.each([
    ["an unparsable line", [header, first, "{oops", erased, end], 1, "damaged", "line 3"],
    ["a line that is no event", [header, { envelope: {} }, erased, end], 0, "damaged", "line 2"],
    ["a line after the end", [header, first, erased, end, first], 2, "damaged", "line 5"],
    ["no version", [{ format: "annals-export" }, first], 0, "damaged", "line 1"],
    ["no end line", [header, first, erased], 2, "truncated", "after 2 events"],
    ["a wrong count", [header, first, end, erased], 1, "truncated", "counts 2"],
  ])("stops at %s", async (_, lines, count, code, words) => {
    const { events, problems } = await readLines(...lines);
    expect(events).toHaveLength(count);
    expect(problems).toMatchObject([
      { code, file: "a.txt", message: expect.stringContaining(words) },
    ]);
  });

  it("is told apart from another of the same name", async () => {
    const { events, faults } = await read([
      file("a.txt", jsonLines(header, first, erased, end)),
      file("a.txt", jsonLines(header, first)),
    ]);
    expect(events.map((event) => event.file)).toEqual(["a.txt", "a.txt", "a.txt (2)"]);
    expect(faults).toEqual([["truncated", "a.txt (2)"]]);
  });
});
