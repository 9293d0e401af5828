/** A small AgentPM package for drills: numbered turns, and a digest of every four. */
import { Lifecycle } from "../../actors/lifecycle/index.ts";
import { BuiltInMemory } from "../../actors/records/built-in.ts";
import { Annals } from "../../annals.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import type { Json, WireRecord } from "../../domain/ports/memory-runtime.ts";
import { type Blueprint, boundSpace } from "../../domain/records/blueprint.ts";
import { timestampOf } from "../../domain/records/encodings.ts";
import { keysOf } from "../../domain/records/record.ts";

export const TURNS_PER_DIGEST = 4;

/** A `word` is in no other record, and is erased when its turn is digested. */
export type Turn = { readonly turn: number; readonly word: string };
export type Digest = { readonly turns: readonly number[] };

const ID = { package: "@annals/drill", package_version: "1.0.0" };
const asItIs = (content: Json) => content;
const common = {
  description: "",
  record_types: ["entry"],
  scope: ["drill"],
  retrieval: { modes: ["chronological"] },
} as const;

const BLUEPRINT: Blueprint = {
  ...ID,
  description: "",
  scopes: { drill: { description: "" } },
  record_types: {
    entry: { version: "1.0.0", description: "", schema: {}, durable: asItIs, shareable: asItIs },
  },
  spaces: {
    turns: { ...common, model: "sequence", capacity: { max_records: TURNS_PER_DIGEST } },
    digests: { ...common, model: "sequence", retention: { ttl: "P1D", on_expire: "archive" } },
  },
  operations: {
    digest: {
      type: "consolidate",
      description: "",
      trigger: { type: "capacity", space: "turns" },
      inputs: [{ space: "turns", record_type: "entry" }],
      output: { space: "digests", record_type: "entry" },
      source_handling: "delete_after_success",
      preserve_provenance: true,
    },
  },
};

export const recordKeysOf = (scope: ScopeKeys): ScopeKeys => keysOf({ ...ID, scope });

export interface Diary {
  add(turn: Turn): Promise<void>;
  /** As at the start of a phase. */
  runDue(): Promise<unknown>;
  read(space: "turns" | "digests"): Promise<readonly WireRecord[]>;
}

/** `scope` has the one key `drill`. */
export async function openDiary(annals: Annals, scope: ScopeKeys): Promise<Diary> {
  const host = Annals.hostOf(annals);
  const { clock } = host.runtime.services;
  const runtime = new BuiltInMemory({ ...host, blueprintOf: async () => BLUEPRINT });
  const { descriptor } = await runtime.initialize([boundSpace(BLUEPRINT, "turns")]);
  const lifecycle = new Lifecycle({
    blueprint: BLUEPRINT,
    runtime,
    descriptor,
    clock,
    generate: async ({ sources }) => ({
      turns: sources.map(({ content }) => (content as Turn).turn),
    }),
    maxRepairs: 0,
    replyMs: host.limits.replyMs,
    signal: host.closing,
  });
  const bound = { operations: ["digest"], scopes: scope };
  const to = (space: string) => ({ ...ID, space, scope, now: timestampOf(clock.now().getTime()) });
  const entry = { space_model: "sequence", record_type: "entry", schema_version: "1.0.0" } as const;
  return {
    async add(content) {
      await lifecycle.write(
        { ...to("turns"), ...entry, operation: "create", content, provenance: {} },
        bound,
      );
    },
    runDue: () => lifecycle.runDue(bound),
    read: async (space) => (await runtime.read({ ...to(space), mode: "chronological" })).records,
  };
}
