import process from "node:process";
import { messageOf } from "../../../domain/errors.ts";
import type { Assignment, FromModel, LoadTask, Task, ToModel } from "./protocol.ts";

/**
 * The child's end of a `ModelProcess`. The task is imported late so that a native runtime that
 * will not load is a reply, not a crash.
 */
export function serveModel<Input, Output>(
  importTask: () => Promise<LoadTask<Input, Output>>,
): void {
  const running = new Map<number, AbortController>();
  const reply = (message: FromModel<Output>) => process.send?.(message);

  const loaded = new Promise<Task<Input, Output>>((resolve) => {
    process.on("message", (message: ToModel<Input>) => {
      if (message.type === "run") void run(message.id, message.input);
      else if (message.type === "cancel") running.get(message.id)?.abort();
      else {
        load(importTask, message).then(resolve, (cause: unknown) =>
          reply({ type: "unusable", reason: messageOf(cause) }),
        );
      }
    });
  });

  async function run(id: number, input: Input): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const task = await loaded;
      reply({ type: "done", id, output: await task(input, controller.signal) });
    } catch (cause) {
      const reason = `it failed to run (${firstLine(cause)}). Check that it suits this task.`;
      reply({ type: "failed", id, reason });
    } finally {
      running.delete(id);
    }
  }

  process.on("disconnect", () => process.exit());
  // Ctrl-C reaches the whole process group, but what it means is for the host to decide.
  process.on("SIGINT", () => {});
}

async function load<Input, Output>(
  importTask: () => Promise<LoadTask<Input, Output>>,
  assignment: Assignment,
): Promise<Task<Input, Output>> {
  const loadTask = await importTask().catch((cause: unknown) => {
    throw new Error(
      `the ONNX runtime did not load on ${process.platform} ${process.arch} ` +
        `(${firstLine(cause)}). Reinstall onnxruntime-node, or supply an embedder or reranker of your own.`,
    );
  });
  return loadTask(assignment).catch((cause: unknown) => {
    throw new Error(
      `the files in ${assignment.files.folder} did not load (${firstLine(cause)}). ` +
        `Replace them with a complete ONNX export, or choose another model.`,
    );
  });
}

const firstLine = (cause: unknown) => messageOf(cause).split("\n", 1)[0];
