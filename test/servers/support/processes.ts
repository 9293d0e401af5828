/** Real servers on loopback, each in a folder of its own, that a test can kill and start again. */
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { programAt } from "./programs.ts";

export const PASSWORD = "correct-horse";
const NOBODY = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;

export interface Server {
  readonly url: string;
  readonly folder: string;
  /** As in a crash: nothing is flushed or shut down. */
  kill(): Promise<void>;
  /** On the same port and files. */
  start(): Promise<void>;
  /** Kills it, and deletes its files. */
  remove(): Promise<void>;
}

export async function startPostgres(settings: Record<string, string> = {}): Promise<Server> {
  const [folder, port] = [newFolder(), await freePort()];
  const [data, secret] = [join(folder, "data"), join(folder, "password")];
  writeFileSync(secret, PASSWORD);
  const flags = ["-U", "annals", "-A", "scram-sha-256", "-E", "UTF8", "--no-locale", "--no-sync"];
  execFileSync(programAt("initdb"), ["-D", data, "--pwfile", secret, ...flags], {
    ...NOBODY,
    cwd: folder,
  });
  const all = { port, listen_addresses: "127.0.0.1", unix_socket_directories: "", ...settings };
  return supervised({
    url: `postgres://annals:${PASSWORD}@127.0.0.1:${port}/postgres`,
    folder,
    program: programAt("postgres"),
    args: ["-D", data, ...Object.entries(all).map(([name, value]) => `--${name}=${value}`)],
    ready: /ready to accept connections/,
    // Its backends outlive a SIGKILL of their parent. This ends them all, and forces recovery.
    signal: "SIGQUIT",
  });
}

export async function startRedis(settings: Record<string, string> = {}): Promise<Server> {
  const [folder, port] = [newFolder(), await freePort()];
  const durable = { appendonly: "yes", appendfsync: "always", save: "" };
  const all = { port, bind: "127.0.0.1", requirepass: PASSWORD, ...durable, ...settings };
  return supervised({
    url: `redis://:${PASSWORD}@127.0.0.1:${port}`,
    folder,
    program: programAt("redis-server"),
    args: Object.entries(all).flatMap(([name, value]) => [`--${name}`, `${value}`]),
    ready: /Ready to accept connections/,
    signal: "SIGKILL",
  });
}

interface Launch {
  url: string;
  folder: string;
  program: string;
  args: string[];
  ready: RegExp;
  signal: NodeJS.Signals;
}

async function supervised({ url, folder, program, args, ready, signal }: Launch): Promise<Server> {
  let child: ChildProcess | undefined;
  const killNow = () => void child?.kill(signal);
  process.on("exit", killNow);

  const start = () =>
    new Promise<void>((resolve, reject) => {
      let said = "";
      child = spawn(program, args, { ...NOBODY, cwd: folder, stdio: ["ignore", "pipe", "pipe"] });
      for (const output of [child.stdout, child.stderr]) {
        output?.on("data", (chunk) => {
          said = (said + chunk).slice(-4000);
          if (ready.test(said)) resolve();
        });
      }
      child.on("error", reject).on("exit", () => reject(new Error(`${program} ended:\n${said}`)));
    });

  async function kill() {
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    const ended = once(child, "exit");
    killNow();
    await ended;
  }

  await start();
  return {
    url,
    folder,
    start,
    kill,
    async remove() {
      await kill();
      process.off("exit", killNow);
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "annals-server-"));
  if (NOBODY) chownSync(folder, NOBODY.uid, NOBODY.gid);
  return folder;
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}
