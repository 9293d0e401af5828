import { type Command, Option } from "commander";
import type { Page, Paging } from "../../index.ts";
import { positiveInteger } from "./flags.ts";
import type { Line } from "./terminal/lines.ts";
import type { Output } from "./terminal/output.ts";

export interface PagingFlags extends Paging {
  readonly all?: boolean;
}

interface Listing<Item> {
  readonly fetch: (paging: Paging) => Promise<Page<Item>>;
  readonly view: (items: Item[]) => Line[];
  readonly whenEmpty: string;
}

const SCAN_PAGE_SIZE = 1000;

export const withPaging = (command: Command): Command =>
  command
    .option("--limit <count>", "how many at most (default: 100)", positiveInteger)
    .option("--cursor <cursor>", "carry on from an earlier page")
    .addOption(new Option("--all", "every page").conflicts(["limit", "cursor"]));

export async function* everyItem<Item>(fetch: Listing<Item>["fetch"]): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await fetch({ limit: SCAN_PAGE_SIZE, cursor });
    yield* page.items;
    cursor = page.cursor;
  } while (cursor !== undefined);
}

export async function allItems<Item>(fetch: Listing<Item>["fetch"]): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of everyItem(fetch)) items.push(item);
  return items;
}

export async function printPage<Item>(
  output: Output,
  { all, limit, cursor }: PagingFlags,
  { fetch, view, whenEmpty }: Listing<Item>,
): Promise<void> {
  const page: Page<Item> = all ? { items: await allItems(fetch) } : await fetch({ limit, cursor });
  await output.result(page, () => view(page.items));
  if (page.items.length === 0) output.note(whenEmpty);
  if (page.cursor !== undefined) {
    output.note(`More remain. Add --cursor ${page.cursor} for the next page, or use --all.`);
  }
}
