import { existsSync, statSync } from "node:fs";
import { chmod, mkdir, rm } from "node:fs/promises";
import process from "node:process";
import type { DatabaseSync } from "@photostructure/sqlite";
import { copyStore, fileOf } from "../files.ts";

type Driver = { DatabaseSync: typeof DatabaseSync };

/**
 * Copies a store as it stands at one moment, and writes nothing to it. It runs in a child because
 * closing a file drops every lock that the process has on it, an open engine's included.
 */
export async function copyOriginal(original: string, copy: string): Promise<void> {
  const file = fileOf(original);
  const isInUse = () => existsSync(`${file}-wal`);
  const version = () => statSync(file, { bigint: true }).mtimeNs;

  // SQLite would leave journal files beside a store at rest, even if it only read.
  const before = version();
  if (!isInUse()) await copyStore(original, copy);
  if (!existsSync(fileOf(copy)) || isInUse() || version() !== before) await snapshot(file, copy);
  await chmod(fileOf(copy), 0o600);
}

async function snapshot(file: string, copy: string): Promise<void> {
  await rm(copy, { recursive: true, force: true });
  await mkdir(copy, { mode: 0o700 });
  const driver =
    (process.getBuiltinModule?.("node:sqlite") as Driver | undefined) ??
    (await import("@photostructure/sqlite"));
  const connection = new driver.DatabaseSync(file, { readOnly: true });
  try {
    connection.exec("PRAGMA busy_timeout = 5000");
    connection.prepare("VACUUM INTO ?").run(fileOf(copy));
  } finally {
    connection.close();
  }
}
