import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";

const OPENERS: Partial<Record<NodeJS.Platform, string>> = { darwin: "open", win32: "explorer" };

interface Opening {
  /** A program to use in place of the system's opener. */
  readonly program: string | undefined;
  readonly onFailure: () => void;
}

/**
 * Other users can read a process's arguments, so the browser is given a private file that leads on
 * to the address. Resolves to a function that removes the file, and never rejects.
 */
export async function openBrowser(
  url: string,
  { program = OPENERS[process.platform] ?? "xdg-open", onFailure }: Opening,
): Promise<() => Promise<void>> {
  let folder: string | undefined;
  try {
    folder = await mkdtemp(join(tmpdir(), "annals-ui-"));
    const file = join(folder, "open.html");
    const page = `<!doctype html><meta charset="utf-8"><title>Annals</title>
<meta http-equiv="refresh" content="0; url=${url}"><a href="${url}">Open the memory panel</a>`;
    await writeFile(file, page, { mode: 0o600 });

    // Detached, so that Ctrl-C does not close a browser that this has started.
    spawn(program, [pathToFileURL(file).href], { detached: true, stdio: "ignore" })
      .on("error", onFailure)
      // Explorer exits with 1 even when it succeeds.
      .on("exit", (code) => code && program !== OPENERS.win32 && onFailure())
      .unref();
  } catch {
    onFailure();
  }
  return async () => (folder ? rm(folder, { recursive: true, force: true }) : undefined);
}
