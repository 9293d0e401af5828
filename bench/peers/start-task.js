/** What both new processes do: read a task from stdin, and print when it was done and in what memory. */
import { existsSync, readFileSync } from "node:fs";
import { json } from "node:stream/consumers";

export const task = await json(process.stdin);

export async function answerWith(search) {
  for (const query of task.queries) {
    const hits = await search(query);
    if (hits.length === 0) throw new Error(`Nothing was found for "${query.text}".`);
  }
  console.log(JSON.stringify({ answeredAt: Date.now(), peakMegabytes: peakKilobytes() / 1024 }));
}

/** On Linux, `maxRSS` starts from the size of the parent process. */
function peakKilobytes() {
  if (!existsSync("/proc/self/status")) return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
}
