import { type Command, CommanderError } from "commander";
import { withoutPasswords } from "./terminal/passwords.ts";
import type { AnnalsError, ErrorCode } from "../../index.ts";
import type { Line } from "./terminal/lines.ts";

type Code =
  | ErrorCode
  | "ambiguous_id"
  | "audit_failed"
  | "declined"
  | "drill_failed"
  | "import_incomplete"
  | "file_unusable"
  | "job_failed"
  | "port_unavailable";

/** 130 is what a shell reports for Ctrl-C. */
const EXIT_CODES: Partial<Record<Code, number>> = { invalid_input: 2, cancelled: 130 };

interface Extras {
  /** For programs. */
  readonly details?: Readonly<Record<string, unknown>>;
  /** For people, under the message. */
  readonly advice?: readonly Line[];
}

/** Why a command did not succeed. */
export class Failure extends Error {
  readonly code: Code;
  readonly details: Readonly<Record<string, unknown>>;
  readonly advice: readonly Line[];

  constructor(code: Code, message: string, { details = {}, advice = [] }: Extras = {}) {
    // An address may have been typed in the wrong place, and be quoted as a file or an option.
    super(withoutPasswords(message));
    this.code = code;
    this.details = details;
    this.advice = advice;
  }

  get exitCode(): number {
    return EXIT_CODES[this.code] ?? 1;
  }
}

export const misuse = (message: string): Failure => new Failure("invalid_input", message);

export const cancelled = (): Failure =>
  new Failure("cancelled", "Cancelled. What was saved is safe, and the next run carries on.");

/** By name, because importing the class would load the engine. */
export const isAnnalsError = (error: unknown): error is AnnalsError =>
  error instanceof Error && error.name === "AnnalsError";

export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The plain words of a system error, without its code, call and path. */
export const reasonOf = (error: unknown): string =>
  /^E[A-Z]+: ([^,]+)/.exec(messageOf(error))?.[1] ?? messageOf(error);

const LISTENING_FAULTS: Readonly<Record<string, string>> = {
  EADDRINUSE: "another program is using it",
  EADDRNOTAVAIL: "this machine has no such address",
  EACCES: "permission is denied",
};

export const whyNotListening = (error: NodeJS.ErrnoException): string =>
  LISTENING_FAULTS[error.code ?? ""] ?? messageOf(error);

export function toFailure(error: unknown, command: Command): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof CommanderError) return badUsage(error, command);
  if (!isAnnalsError(error)) return new Failure("internal", messageOf(error));
  const message =
    error.code === "invalid_input" ? withFlags(error.message, command) : error.message;
  return new Failure(error.code, message, { details: error.details });
}

function badUsage({ code, message }: CommanderError, command: Command): Failure {
  if (code === "commander.help") return misuse("Name one of the commands.");
  const sentence = message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/\n\((Did you mean .*)\)$/, ". $1")
    .replace(/(?<![.?])$/, ".");
  return new Failure("invalid_input", sentence, { advice: [`See "${fullName(command)} --help".`] });
}

const fullName = (command: Command): string =>
  command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();

/** The engine says `validFrom` of what was typed as `--valid-from`. */
const withFlags = (message: string, command: Command): string =>
  message.replaceAll(
    /(?<!")\b[a-z]+[A-Z][a-z]+\b/g,
    (name) => command.options.find((option) => option.attributeName() === name)?.long ?? name,
  );
