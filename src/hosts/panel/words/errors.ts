/** Errors may have crossed HTTP or come from another copy of the engine, so only their fields count. */
const field = (error: unknown, name: string): string | undefined => {
  const value: unknown = typeof error === "object" && error ? Reflect.get(error, name) : undefined;
  return typeof value === "string" ? value : undefined;
};

export const codeOf = (error: unknown): string | undefined => field(error, "code");

/** Where the engine's own message speaks to a programmer. */
const PLAINER: Readonly<Record<string, string>> = {
  wrong_passphrase: "That passphrase does not open this backup. Check it and try again.",
  already_retired: "This memory has just been changed somewhere else.",
  forgotten: "This memory has been deleted.",
  store_full: "There is no room left to save this. Free some space and try again.",
  closed: "Memory has been closed. Reload the page to open it again.",
};

export const explain = (error: unknown): string =>
  PLAINER[codeOf(error) ?? ""] ?? field(error, "message") ?? "Something went wrong.";
