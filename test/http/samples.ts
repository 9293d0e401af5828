import { SUBSCRIBE_PATH } from "../../src/hosts/http/protocol.ts";
import { ROUTES } from "../../src/hosts/http/routes.ts";
import type { Annals, ScopeKeys } from "../../src/index.ts";
import { formOf } from "./support.ts";

export const bytesOf = (stream: ReadableStream<Uint8Array>) => new Response(stream).blob();

/** Gives a scope something of everything, under ids that begin with `name`. */
export async function fill(annals: Annals, scope: ScopeKeys, name: string, words: string) {
  const memory = annals.scope(scope);
  await memory.noteScreen({ app: `${words} viewer` });
  await memory.observe({
    conversation: `${name}-chat`,
    title: words,
    messages: ["first", "second"].map((id) => ({
      id: `${name}-${id}`,
      role: "user" as const,
      content: `The ${id} secret is ${words}.`,
    })),
  });
  for (const id of ["a", "b", "c", "d", "old"]) {
    await memory.remember(`Secret ${id} is ${words}`, {
      id: `${name}-${id}`,
      entities: [words],
      validFrom: "2020",
      metadata: { words },
    });
  }
  await memory.correct(`${name}-old`, `The new secret is ${words}`, { id: `${name}-new` });
  await memory.context("secret", { destination: "https://model.example" });
  await memory.idle();
  const backup = await bytesOf(annals.backup({ passphrase: "p", workFactor: 10, scope }));
  return { exported: await bytesOf(memory.export()), backup };
}

export interface Sample {
  readonly path: string;
  readonly fields: object;
  readonly body: object;
}

/**
 * A request for every route of the table, at `scope`, naming what `fill` made under `name`. Those
 * that erase come last. It throws for a route that has no sample, so a new one cannot go untested.
 */
export function samples(
  scope: ScopeKeys,
  name: string,
  files: Awaited<ReturnType<typeof fill>>,
): Sample[] {
  const [id, conversation] = [`${name}-a`, `${name}-chat`];
  const ofScope = {
    activity: { options: { limit: 50 } },
    conflicts: {},
    context: { query: "secret", options: { maxTokens: 500 } },
    conversation: { id: conversation },
    conversations: {},
    coverage: {},
    egress: {},
    entities: {},
    events: { options: { after: 0 } },
    export: { options: { format: "markdown" } },
    get: { id, options: { latest: true } },
    history: { id: `${name}-old` },
    jobs: {},
    list: { options: { status: "all", limit: 3, filter: { metadata: {} } } },
    outcome: { messageIds: [`${name}-first`] },
    profile: {},
    recall: { query: "secret", options: { limit: 20 } },
    replay: { point: { seq: 5 } },
    summarise: { conversation },
    timeline: { options: { asOf: "2024" } },
    reinstate: { id: `${name}-old` },
    resolve: { keepId: `${name}-b`, overId: `${name}-c` },
    correct: { id, text: "Put right", options: { validFrom: null } },
    forget: { id: `${name}-d`, options: { sources: true } },
    forgetMessage: { conversation, id: `${name}-second` },
    diff: { from: { seq: 6 } },
    remember: { text: "Likes tea", options: { id: `${name}-e` } },
    observe: { input: { conversation, messages: [{ id: "m", role: "user", content: "Hello" }] } },
    noteScreen: { screen: { app: "Mail" } },
    retry: {},
    import: {},
    idle: {},
    forgetConversation: { id: conversation },
    forgetScreens: {},
    forgetAll: {},
  };
  const ofEngine = {
    audit: { options: { scope } },
    backup: { options: { passphrase: "p", workFactor: 10, scope } },
    idle: {},
    log: { options: { scope } },
    rebuild: {},
    restore: { options: { passphrase: "p" } },
    scopes: { options: { match: scope, limit: 1 } },
    status: {},
  };
  const all = new Map<string, object>([
    ...Object.entries(ofEngine).map(([call, fields]) => [`/v1/${call}`, fields] as const),
    ...Object.entries(ofScope).map(
      ([call, fields]) => [`/v1/scope/${call}`, { scope, ...fields }] as const,
    ),
    ["/v1/forgetScopes", { match: scope }],
  ]);
  const missing = [...ROUTES.keys()].filter((path) => !all.has(path) && path !== SUBSCRIBE_PATH);
  if (missing.length > 0) throw new Error(`Add a sample for ${missing.join(", ")}.`);

  return Array.from(all, ([path, fields]) => {
    const file = new File([path === "/v1/restore" ? files.backup : files.exported], "upload");
    const isUpload = ROUTES.get(path)?.style === "upload";
    return { path, fields, body: isUpload ? formOf(fields, file) : fields };
  });
}
