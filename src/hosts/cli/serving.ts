/** Runs `annals serve`. It opens the engine itself, since a session would close that before the requests end. */
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { openAnnals } from "../../index.ts";
import { type Access, knownTokens, needsToken, type Reach, withoutToken } from "../http/access.ts";
import { engineHandler, type Handler, listen, type ServerOptions } from "../http/index.ts";
import { statelessHandler } from "../http/index.ts";
import { SERVER_LIMITS } from "../http/limits.ts";
import { isOrigin } from "../http/origins.ts";
import { parseTokens, requireStrongToken } from "../http/tokens-file.ts";
import type { Cli } from "./cli.ts";
import { Failure, misuse, reasonOf, whyNotListening } from "./failure.ts";
import { type Settings, settingsOf } from "./settings.ts";
import { accent, dim, fields } from "./terminal/lines.ts";

export interface ServeFlags {
  readonly host: string;
  readonly port: number;
  readonly tokens?: string;
  readonly stateless?: true;
  readonly origin?: readonly string[];
  readonly rate?: number;
  readonly maxUpload?: number;
}

interface Service {
  readonly handler: Handler;
  close(): Promise<void>;
}

const LOOPBACK = new Set(["127.0.0.1", "::1", "localhost"]);

/** An export's text shrinks about this much in a zip. A bomb shrinks a thousandfold. */
const UNPACKED_PER_BYTE = 8;

export async function serve(cli: Cli, flags: ServeFlags): Promise<void> {
  const { io, output } = cli;
  const { host, stateless } = flags;
  const settings = settingsOf(cli.flags, io.env);
  checkFlags(cli, flags, settings);
  const access = await accessOf(cli, flags);
  const uploadBytes = flags.maxUpload ? flags.maxUpload * 2 ** 20 : SERVER_LIMITS.uploadBytes;
  const limits = { uploadBytes, requestsPerMinute: flags.rate };
  const options = { access, origins: flags.origin, limits };

  const service = stateless
    ? statelessService(settings, options)
    : await engineService(cli, settings, options, uploadBytes * UNPACKED_PER_BYTE);
  try {
    const server = await listen(service.handler, { host, port: flags.port }).catch(
      (error: NodeJS.ErrnoException) => Promise.reject(unusableAddress(flags, error)),
    );
    try {
      const url = `http://${host.includes(":") ? `[${host}]` : host}:${server.port}`;
      const store = stateless ? undefined : settings.shownStore;
      await output.item({ url, store }, () =>
        fields([
          ["Serving", accent(url)],
          ["Store", dim(store ?? "none")],
        ]),
      );
      if (!needsToken(access)) output.note("With no token, any program on this machine may call.");
      if (!LOOPBACK.has(host)) output.warn("This is plain HTTP. Put it behind a proxy with TLS.");
      if (!io.signal.aborted) await once(io.signal, "abort");
    } finally {
      await server.close();
    }
  } finally {
    await service.close();
  }
}

function checkFlags({ flags: global }: Cli, flags: ServeFlags, { learning }: Settings): void {
  if (!global.wait) throw misuse("A server indexes and learns, and takes no --no-wait.");
  if (learning.obstacle) throw misuse(learning.obstacle);
  if (flags.host.trim() === "") throw misuse("--host is empty. Give it an address.");
  if (flags.stateless && (global.store ?? global.scope) !== undefined)
    throw misuse("--stateless opens no store, and takes no --store or --scope.");
  if (!(flags.origin ?? []).every(isOrigin))
    throw misuse("--origin takes an origin such as https://app.example, with no path or wildcard.");
}

async function accessOf({ io, flags: { scope } }: Cli, flags: ServeFlags): Promise<Access> {
  const reach: Reach = scope ? [scope] : "all";
  const tokens = flags.tokens === undefined ? [] : parseTokens(await readTokens(flags.tokens));
  // An empty one is refused, so that a secret which failed to load does not open the server.
  const token = io.env.ANNALS_TOKEN?.trim();
  if (token !== undefined) {
    requireStrongToken(token, "ANNALS_TOKEN");
    if (tokens.some(([listed]) => listed === token))
      throw misuse("ANNALS_TOKEN is in the tokens file too. Keep it in one place.");
    return knownTokens([...tokens, [token, reach]]);
  }
  if (tokens.length > 0 && scope)
    throw misuse("--scope does not narrow the tokens of a file. Give their scopes there.");
  if (tokens.length > 0) return knownTokens(tokens);
  if (LOOPBACK.has(flags.host)) return withoutToken(reach);
  throw misuse(`Listening on ${flags.host} needs a token. Set ANNALS_TOKEN, or give --tokens.`);
}

/** The path is not repeated: it may be a token, typed there by mistake. */
const readTokens = (path: string): Promise<string> =>
  readFile(path, "utf8").catch((error: unknown) => {
    throw new Failure("file_unusable", `The tokens file cannot be read: ${reasonOf(error)}.`);
  });

function statelessService({ embedder, learning }: Settings, options: ServerOptions): Service {
  const { model, judge, summariser } = learning.options;
  const handler = statelessHandler({ ...options, model, judge, summariser, embedder });
  return { handler, close: handler.close };
}

async function engineService(
  { output }: Cli,
  { store, embedder, reranker, learning }: Settings,
  options: ServerOptions,
  importBytes: number,
): Promise<Service> {
  const annals = await openAnnals({
    store,
    embedder,
    reranker,
    ...learning.options,
    limits: { importBytes },
    onRisk: (risk) => output.warn(risk),
  });
  return { handler: engineHandler({ annals, ...options }), close: () => annals.close() };
}

function unusableAddress({ host, port }: ServeFlags, error: NodeJS.ErrnoException): Failure {
  const reason = whyNotListening(error);
  return new Failure("port_unavailable", `Cannot listen on ${host}, port ${port}: ${reason}.`, {
    details: { host, port },
    advice: ["Give another --host or --port."],
  });
}
