import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { digestOf } from "../../src/domain/digest.ts";

it("is SHA-256 for texts on either side of its buffer's size, one after another", () => {
  for (const length of [0, 55, 64, 16_380, 16_381, 16_384, 16_385, 50_000, 3]) {
    for (const text of [
      "a".repeat(length),
      `${"a".repeat(length)}😀`,
      `${"é".repeat(length)}\ud800`,
    ])
      expect(digestOf(text)).toBe(createHash("sha256").update(text).digest("hex"));
  }
});
