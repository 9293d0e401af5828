import { readFile } from "node:fs/promises";
import { misuse } from "../failure.ts";
import { unreadable } from "./log-file.ts";

/** The last head in a file, so that an audit's whole output, as text or JSON, can be kept as it is. */
export async function readHead(path: string): Promise<string> {
  const text = await readFile(path, "utf8").catch((error: unknown) => {
    throw unreadable(path, error);
  });
  // PowerShell redirects output as UTF-16.
  const head = text
    .replaceAll("\0", "")
    .match(/annals-head-[\w.-]+/g)
    ?.at(-1);
  if (head === undefined) throw misuse(`${path} holds no head from an audit.`);
  return head;
}
