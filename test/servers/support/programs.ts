/** Finds PostgreSQL with pgvector, and Redis. What is missing is installed from conda-forge. */
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Not in the clone: Postgres refuses to run as root, and its stand-in must be able to read it. */
const PREFIX = join(tmpdir(), "annals-test-servers");
const PACKAGES = ["postgresql", "pgvector", "redis-server"];

/** `ANNALS_TEST_BIN` names a folder, or several as in PATH, that holds your own builds. */
export function programAt(name: "initdb" | "postgres" | "redis-server"): string {
  const own = process.env["ANNALS_TEST_BIN"]?.split(":") ?? [];
  const paths = [...own, join(PREFIX, "bin")].map((folder) => join(folder, name));
  if (!paths.some((path) => existsSync(path))) install();
  return paths.find((path) => existsSync(path))!;
}

function install(): void {
  try {
    execFileSync("micromamba", ["create", "-yq", "-p", PREFIX, "-c", "conda-forge", ...PACKAGES], {
      stdio: ["ignore", "ignore", "inherit"],
    });
  } catch (cause) {
    throw new Error(
      `Could not install ${PACKAGES.join(", ")}. Install micromamba, or set ANNALS_TEST_BIN to a folder that has initdb, postgres and redis-server.`,
      { cause },
    );
  }
}
