import process from "node:process";

/** The search path, the home folder and the temporary one. No program runs on Windows without the last three. */
const BASELINE = "PATH HOME USERPROFILE TMPDIR TEMP TMP PATHEXT SYSTEMROOT SYSTEMDRIVE".split(" ");

export const environmentWith = (names: readonly string[]): Record<string, string> =>
  Object.fromEntries(
    [...BASELINE, ...names].flatMap((name) => {
      const value = process.env[name];
      return typeof value === "string" ? [[name, value]] : [];
    }),
  );
