/** The process that a drill kills, starves of room or races. Its argument is a file with its task. */
import { readFileSync } from "node:fs";
import process from "node:process";
import { messageOf } from "../../../domain/errors.ts";
import { copyOriginal } from "./copy.ts";
import { record, type Task } from "./task.ts";

const task = JSON.parse(readFileSync(process.argv[2]!, "utf8")) as Task;
try {
  if (task.work.kind === "copy") await copyOriginal(task.work.original, task.store);
  else await (await import("./work.ts")).doWork(task);
  record(task.journal, { said: "finished" });
} catch (error) {
  record(task.journal, { said: "failed", message: messageOf(error) });
  process.exitCode = 1;
}
