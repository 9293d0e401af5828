/** The peers have a package of their own in this folder, which only a benchmark installs. */
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const folder = fileURLToPath(new URL(".", import.meta.url));

export const inPackage = (name: string, ...parts: string[]): string =>
  join(folder, "node_modules", name, ...parts);

const manifestAt = (path: string) => JSON.parse(readFileSync(path, "utf8"));

export function installedVersion(name: string): string | undefined {
  const path = inPackage(name, "package.json");
  return existsSync(path) ? manifestAt(path).version : undefined;
}

export function installPeers(): void {
  const { dependencies } = manifestAt(join(folder, "package.json"));
  if (Object.keys(dependencies).every((name) => installedVersion(name) === dependencies[name])) {
    return;
  }
  console.error("Installing the peers…");
  npm("ci --ignore-scripts");
}

/** mem0's driver is the one package that needs its install script. */
export function buildBetterSqlite(): void {
  if (existsSync(inPackage("better-sqlite3", "build/Release/better_sqlite3.node"))) return;
  console.error("Fetching or compiling better-sqlite3, which can take a few minutes…");
  npm("rebuild better-sqlite3");
}

function npm(command: string): void {
  const { status } = spawnSync(`npm ${command} --no-audit --no-fund --loglevel=error`, {
    cwd: folder,
    shell: true,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) throw new Error(`"npm ${command}" failed in ${folder}.`);
}
