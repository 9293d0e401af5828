import { readFile } from "node:fs/promises";

/** The objects of a JSON Lines file, each checked for the fields that it needs. */
export async function readRows<Row>(path: string, fields: (keyof Row & string)[]): Promise<Row[]> {
  const lines = (await readFile(path, "utf8")).replace(/^\uFEFF/, "").split("\n");
  return lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      const row: Row = JSON.parse(line);
      if (fields.every((field) => row[field] !== undefined)) return [row];
    } catch {
      // Reported below, with the line.
    }
    throw new Error(`Line ${index + 1} of ${path} is not an object with ${fields.join(", ")}.`);
  });
}

/** How many of the items pass, in per cent. */
export const share = <T>(items: readonly T[], passes: (item: T) => boolean): number =>
  Number(((100 * items.filter(passes).length) / items.length).toFixed(1));
