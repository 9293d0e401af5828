import { AnnalsError, type ErrorCode, messageOf } from "../../../domain/errors.ts";

interface Fault {
  readonly code: ErrorCode;
  /** Drivers differ in their error fields, and all pass on SQLite's and the system's own words. */
  readonly sign: RegExp;
  readonly explain: (path: string) => string;
}

const FAULTS: readonly Fault[] = [
  {
    code: "store_full",
    sign: /disk is full|ENOSPC|EDQUOT/,
    explain: (path) => `The disk that holds ${path} is full. Free some space and try again.`,
  },
  {
    code: "store_read_only",
    sign: /readonly database|EROFS|EACCES|EPERM/,
    explain: (path) => `${path} cannot be written. Check its permissions and those of its folder.`,
  },
  {
    code: "store_busy",
    sign: /database is locked|database is busy/,
    explain: (path) => `Another program is holding ${path}. Let it finish, and try again.`,
  },
  {
    code: "store_damaged",
    sign: /not a database|malformed|no such (?:table|column)|constraint failed|table \w+ already exists/,
    explain: (path) =>
      `${path} is damaged, or is not an Annals store. It has been left as it is; ` +
      "put back a copy, or restore a backup into a new folder.",
  },
  {
    code: "store_unavailable",
    sign: /disk I\/O error|EIO|EFBIG/,
    explain: (path) =>
      `${path} could not be read or written. Check that its disk is sound and has room.`,
  },
  {
    code: "store_unavailable",
    sign: /EEXIST|ENOTDIR/,
    explain: (path) =>
      `${path} cannot be created, because a file is in the way. A store is a folder.`,
  },
];

export function explain(cause: unknown, path: string, isOpen = true): AnnalsError {
  if (cause instanceof AnnalsError) return cause;
  if (!isOpen) return new AnnalsError("closed", "The store is closed.", { cause });
  const words = messageOf(cause);
  const fault = FAULTS.find(({ sign }) => sign.test(words.replaceAll(path, "")));
  const advice = fault?.explain(path) ?? `${path} cannot be used.`;
  return new AnnalsError(fault?.code ?? "store_unavailable", `${advice} (${words})`, { cause });
}
