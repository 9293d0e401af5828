import type { ImportReport } from "../../../index.ts";
import { count, memoryCount } from "./format.ts";

type Report = Pick<ImportReport, "unchanged" | "forgotten" | "erased">;

/** What an import or a restore did besides adding. */
export const asides = ({ unchanged, forgotten, erased }: Report): string[] =>
  [
    unchanged > 0 && `${count(unchanged, "item was", "items were")} already here.`,
    forgotten > 0 && `${count(forgotten, "item")} that you had deleted stayed out.`,
    erased.memories + erased.messages > 0 &&
      `Deleted ${memoryCount(erased.memories)} and ${count(erased.messages, "message")} that the file marks as deleted.`,
  ].filter((line) => line !== false);
