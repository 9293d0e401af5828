import { join } from "node:path";
import { openWorkspace, type Workspace } from "../src/agentpm.ts";
import { blueprintFixture, install, writeFile } from "../test/agentpm/packages.ts";
import { type Benchmark, median, millisecondsOf } from "./measure.ts";
import { proseFrom } from "./prose.ts";

const SIZES = [1000, 100_000];
const RECORDS_PER_SCOPE = 10;
const RUNS = 500;
const WARM_UPS = 50;

/** Capacity and retention make each write count its space and look for what has expired. */
const PACKAGE = blueprintFixture("@bench/notes", {
  types: { note: { type: "object", properties: { text: { type: "string" } } } },
  spaces: {
    notes: {
      model: "collection",
      record_types: ["note"],
      scope: ["user"],
      retrieval: { modes: ["key"] },
      capacity: { max_records: 100 },
      retention: { ttl: "P30D", on_expire: "delete" },
    },
  },
});

const prose = proseFrom(1);
const note = () => ({ content: { text: prose.text(20) } });

/** A keyed read and a write, each in a scope picked at random, should not grow with the store. */
export const records: Benchmark = async function* (scratch) {
  const stores = [];
  for (const size of SIZES) {
    const workspace = await workspaceIn(join(scratch, `${size}`));
    const times = { "keyed read": [] as number[], write: [] as number[] };
    stores.push({ workspace, ids: await fill(workspace, size), times });
  }

  // In turn, so that whatever else the machine does falls on both alike.
  for (let run = -WARM_UPS; run < RUNS; run++) {
    for (const { workspace, ids, times } of stores) {
      const [reader, writer] = [prose.below(ids.length), prose.below(ids.length)];
      const id = ids[reader]![prose.below(RECORDS_PER_SCOPE)];
      const [from, to] = [await notesOf(workspace, reader), await notesOf(workspace, writer)];
      const read = await millisecondsOf(async () => {
        if ((await from.read("notes", { id })).records.length !== 1) throw new Error(`No ${id}.`);
      });
      const write = await millisecondsOf(() => to.write("notes", note()));
      if (run < 0) continue;
      times["keyed read"].push(read);
      times.write.push(write);
    }
  }
  for (const { workspace } of stores) await workspace.close();

  for (const kind of ["keyed read", "write"] as const) {
    const medians = stores.map(({ times }) => median(times[kind]));
    for (const [index, size] of SIZES.entries())
      yield {
        what: `${kind}, ${size.toLocaleString("en")} records`,
        value: medians[index]!,
        unit: "ms",
      };
    const value = medians[1]! / medians[0]!;
    yield { what: "the larger against the smaller", value, unit: "×", atMost: 2 };
  }
};

function workspaceIn(root: string): Promise<Workspace> {
  install(root, PACKAGE);
  const agent = {
    kind: "agent",
    name: "bench",
    version: "1.0.0",
    memory: [`${PACKAGE.name}@${PACKAGE.version}`],
    bindings: { global: { memory: [{ package: PACKAGE.name, spaces: ["notes"] }] } },
  };
  writeFile(root, "agent.json", JSON.stringify(agent));
  return openWorkspace({ root });
}

const notesOf = async (workspace: Workspace, user: number) =>
  (await workspace.phase(undefined, { scopes: { user: `u${user}` } })).memory(PACKAGE.name);

/** Resolves to the ids in each scope. */
async function fill(workspace: Workspace, size: number): Promise<string[][]> {
  const ids: string[][] = [];
  while (ids.length < size / RECORDS_PER_SCOPE) {
    const notes = await notesOf(workspace, ids.length);
    const writes = Array.from({ length: RECORDS_PER_SCOPE }, () => notes.write("notes", note()));
    ids.push((await Promise.all(writes)).map(({ id }) => id));
  }
  await (await workspace.annals()).idle();
  return ids;
}
