import { describe, expect, it } from "vitest";
import { chat, chats, file, inChunks, read, zip } from "./support.ts";

const centralHeader = "PK\x01\x02";
const layouts = [
  ["sizes first", { dataDescriptor: false }],
  ["data descriptors", { dataDescriptor: true, dataDescriptorSignature: true }],
  ["ZIP64", { zip64: true, dataDescriptor: false }],
  ["ZIP64 descriptors", { zip64: true, dataDescriptor: true, dataDescriptorSignature: true }],
  ["no compression", { level: 0 }],
] as const;

describe.each(layouts)("a zip with %s", (_, options) => {
  const many = chats(2000);
  const allIds = ["first", ...many.map(({ uuid }) => uuid)];
  const whole = zip({ "a.json": [chat("first")], "b.json": many }, options);

  it("is read from a file or a stream", async () => {
    for (const source of [file("x.zip", await whole), inChunks(await whole, [1000])]) {
      expect(await read([source])).toMatchObject({ ids: allIds, problems: [] });
    }
  });

  it("gives everything when only its directory is lost", async () => {
    const bytes = await whole;
    const { ids, faults } = await read([
      file("x.zip", bytes.subarray(0, bytes.indexOf(centralHeader))),
    ]);
    expect({ ids, faults }).toEqual({ ids: allIds, faults: [["truncated", "x.zip"]] });
  });

  it("gives the whole conversations before a cut", async () => {
    const bytes = await whole;
    const { ids, faults } = await read([file("x.zip", bytes.subarray(0, bytes.length * 0.6))]);
    expect(ids.length).toBeGreaterThan(1000);
    expect(ids).toEqual(allIds.slice(0, ids.length));
    expect(faults).toEqual([
      ["truncated", "x.zip"],
      ["truncated", "x.zip/b.json"],
    ]);
  });
});

describe("a zip", () => {
  it("may wrap its files in a folder, with macOS debris", async () => {
    const bytes = await zip({
      "Export/CONVERSATIONS.JSON": [chat("a")],
      "Export/.DS_Store": "junk",
      "Export/readme.txt": "Hello",
      "__MACOSX/Export/._CONVERSATIONS.JSON": new Uint8Array([0, 5, 22, 7]),
    });
    expect(await read([file("x.zip", bytes)])).toMatchObject({
      ids: ["a"],
      skipped: ["x.zip/Export/readme.txt"],
      problems: [],
    });
  });

  it("may hold zips, to a limit", async () => {
    let bytes = await zip({ "c.json": [chat("a")] });
    for (let depth = 1; depth < 4; depth++) bytes = await zip({ "in.zip": bytes });
    expect(await read([file("x.zip", bytes)])).toMatchObject({ ids: ["a"], problems: [] });

    const tooDeep = await zip({ "in.zip": bytes, "c.json": [chat("b")] });
    expect(await read([file("x.zip", tooDeep)])).toMatchObject({
      ids: ["b"],
      problems: [{ code: "too_large" }],
    });
  });

  it("is salvaged through a nested zip that the cut runs through", async () => {
    const bytes = await zip({ "in.zip": await zip({ "c.json": chats(2000) }) }, { level: 0 });
    const { ids, problems } = await read([file("x.zip", bytes.subarray(0, bytes.length / 2))]);
    expect(ids.length).toBeGreaterThan(500);
    expect(new Set(problems.map(({ code }) => code))).toEqual(new Set(["truncated"]));
  });

  it("that lost its directory is not taken for the zip inside it", async () => {
    const inner = await zip({ "c.json": [chat("b")] });
    const bytes = await zip({ "a.json": [chat("a")], "in.zip": inner }, { level: 0 });
    const cut = bytes.subarray(0, bytes.indexOf(inner) + inner.length + 16);
    expect((await read([file("x.zip", cut)])).ids).toEqual(["a", "b"]);
  });

  it.each([0, 6])("reports corrupt data at level %i, and reads the next file", async (level) => {
    const bytes = await zip({ "a.json": chats(200), "b.json": [chat("last")] }, { level });
    bytes.fill(0x58, 600, 620);
    const { ids, problems } = await read([file("x.zip", bytes)]);
    expect(ids.at(-1)).toBe("last");
    expect(problems.at(-1)).toMatchObject({ code: "damaged", file: "x.zip/a.json" });
  });

  it("is salvaged when its directory is corrupt", async () => {
    const bytes = await zip({ "c.json": [chat("a")] });
    bytes.write("XXXX", bytes.indexOf(centralHeader));
    const { ids, faults } = await read([file("x.zip", bytes)]);
    expect({ ids, faults }).toEqual({ ids: ["a"], faults: [["damaged", "x.zip"]] });
  });

  it("with a password says so", async () => {
    const bytes = await zip({ "c.json": [chat("a")] }, { password: "secret" });
    await expect(read([file("x.zip", bytes)])).rejects.toMatchObject({
      code: "import_unrecognised",
      message: expect.stringContaining("x.zip/c.json needs a password. Unzip it"),
    });
  });
});
