/** A store's folder holds a lock, and Postgres's data once that is whole and on the disk. */
import { existsSync } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { AnnalsError } from "../../../../domain/errors.ts";
import { chunksOf } from "../../../../domain/values.ts";
import { explain } from "../../sqlite/faults.ts";
import { CAN_SYNC_FOLDERS } from "./files.ts";
import { Instance } from "./instance.ts";
import { lock } from "./lock.ts";

const [LOCK, DATA, UNFINISHED] = ["pglite.lock", "pgdata", "pgdata.new"];
/** What a system puts in a folder that its owner would call empty. */
const LITTER = [".DS_Store", "lost+found", "Thumbs.db", "desktop.ini"];
/** Of the Postgres inside PGlite, which reads no other's files. */
const POSTGRES_VERSION = 19;
const SYNCS_AT_ONCE = 32;

export interface Claim {
  /** For messages. */
  readonly name: string;
  readonly data: string;
  readonly release: () => void;
}

/** Locks the folder, and creates whatever it lacks. */
export async function claimFolder(path: string): Promise<Claim> {
  if (path.trim() === "")
    throw new AnnalsError("invalid_input", "Name a folder for PGlite, as in pglite://./memory.");
  const folder = resolve(path);
  const [name, data] = [`pglite://${folder}`, join(folder, DATA)];
  let release: (() => void) | undefined;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    await refuseIfForeign(folder);
    release = await lock(join(folder, LOCK), name);
    if (!existsSync(data)) await create(folder, name);
    await checkVersion(data, name);
    return { name, data, release };
  } catch (fault) {
    release?.();
    throw explain(fault, folder);
  }
}

async function refuseIfForeign(folder: string): Promise<void> {
  const entries = await readdir(folder);
  const other = entries.find((entry) => !LITTER.includes(entry));
  if (other === undefined || entries.includes(LOCK)) return;
  throw new AnnalsError(
    "invalid_input",
    `${folder} holds other things, such as ${other}, and no PGlite store of Annals. Name a new or empty folder.`,
  );
}

/** PGlite copies a new database in file by file, unsynced, and would later take a part for the whole. */
async function create(folder: string, name: string): Promise<void> {
  const unfinished = join(folder, UNFINISHED);
  await rm(unfinished, { recursive: true, force: true });
  await mkdir(unfinished, { mode: 0o700 });
  await (await Instance.start(unfinished, name)).stop();
  const entries = ["", ...(await readdir(unfinished, { recursive: true }))];
  for (const some of chunksOf(entries, SYNCS_AT_ONCE))
    await Promise.all(some.map((entry) => sync(join(unfinished, entry))));
  await rename(unfinished, join(folder, DATA));
  await sync(folder);
  // A folder may be usable where its parent cannot be read.
  await sync(dirname(folder)).catch(() => undefined);
}

async function sync(path: string): Promise<void> {
  // Windows syncs only what is open for writing, which a folder cannot be.
  const file = await open(path, CAN_SYNC_FOLDERS ? "r" : "r+").catch((fault: unknown) => {
    if (CAN_SYNC_FOLDERS) throw fault;
  });
  if (!file) return;
  try {
    if (CAN_SYNC_FOLDERS || (await file.stat()).isFile()) await file.sync();
  } finally {
    await file.close();
  }
}

/** PGlite would write a new database over one that has lost this file. */
async function checkVersion(data: string, name: string): Promise<void> {
  const file = join(data, "PG_VERSION");
  const version = existsSync(file) ? Number.parseInt(await readFile(file, "utf8")) : Number.NaN;
  if (version === POSTGRES_VERSION) return;
  if (version > POSTGRES_VERSION) {
    throw new AnnalsError(
      "store_too_new",
      `${name} was made by Postgres ${version}, and this Annals has ${POSTGRES_VERSION}. It has been left as it is. Upgrade Annals.`,
    );
  }
  throw new AnnalsError(
    "store_damaged",
    `${file} is missing, or does not say ${POSTGRES_VERSION}. The store has been left as it is; put back a copy, or restore a backup into a new folder.`,
  );
}
