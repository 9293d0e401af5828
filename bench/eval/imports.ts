import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../src/domain/errors.ts";
import { type Annals, AnnalsError, openAnnals, type Scope } from "../../src/index.ts";
import { everyItem } from "../../src/projections/browse/page.ts";
import { readSamples, type Sample } from "./imports-sample.ts";

type Check = (what: string, actual: unknown, expected: unknown) => void;

/** Samples describe a problem in their own words, where those are not the report's code. */
const PROBLEM_CODES: Record<string, string> = { "damaged-line": "damaged" };

/** Imports each sample into an empty store, lets all learning finish, and checks every field. */
export async function evaluateImports(given: string): Promise<void> {
  const path = statSync(given).isDirectory() ? join(given, "expected.json") : given;
  const samples = await readSamples(path);
  const filesOf = (id: string) => {
    const sample = samples.find((each) => each.id === id);
    if (!sample) throw new Error(`There is no sample ${id}.`);
    return sample.files.map((file) => join(dirname(path), file));
  };

  let [passed, checks] = [0, 0];
  for (const sample of samples) {
    const faults: string[] = [];
    const check: Check = (what, actual, expected) => {
      if (expected === undefined) return;
      checks++;
      if (isDeepStrictEqual(actual, expected)) return;
      faults.push(`${what}: ${JSON.stringify(actual)}, expected ${JSON.stringify(expected)}`);
    };
    const annals = await openAnnals({ store: ":memory:" });
    await checkSample(annals, sample, filesOf, check)
      .catch((error: unknown) => faults.push(messageOf(error)))
      .finally(() => annals.close());
    console.log([`${faults.length > 0 ? "FAIL" : "ok  "} ${sample.id}`, ...faults].join("\n     "));
    if (faults.length === 0) passed++;
  }
  console.log(
    `${passed} of ${samples.length} samples give their expected values (${checks} checks).`,
  );
  if (passed < samples.length) process.exitCode = 1;
}

async function checkSample(
  annals: Annals,
  sample: Sample,
  filesOf: (id: string) => string[],
  check: Check,
) {
  const files = filesOf(sample.id);
  const owners = Object.keys(sample.owners ?? {});
  const users = owners.length > 0 ? owners : [undefined];
  const scopeOf = (user = "anyone") => annals.scope({ user });
  const scopes = users.map((user) => scopeOf(user));
  const importAll = (sources: string[]) =>
    Promise.all(users.map((sourceUser) => scopeOf(sourceUser).import(sources, { sourceUser })));
  const countEvents = async () => (await annals.audit()).events;

  if (owners.length > 1) {
    const refusal: unknown = await scopeOf()
      .import(files)
      .catch((error: unknown) => error);
    check(
      "users refused",
      refusal instanceof AnnalsError && refusal.details.users,
      owners.toSorted(),
    );
    check("events after the refusal", await countEvents(), 0);
  }
  if (sample.after) await importAll(filesOf(sample.after));
  const reports = await importAll(files);
  await annals.idle();

  const total = (field: "empty" | "offBranch" | "messages") =>
    sum(reports.map((report) => report[field]));
  check("emptyConversations", total("empty"), sample.emptyConversations);
  check("offBranchMessages", total("offBranch"), sample.offBranchMessages);
  check("addedMessages", total("messages"), sample.addedMessages);
  const codes = new Set(reports.flatMap(({ problems }) => problems.map(({ code }) => code)));
  const problem =
    sample.problem && (PROBLEM_CODES[sample.problem] ?? sample.problem.replace("-", "_"));
  check("problem", [...codes], problem ? [problem] : []);

  await checkContents(scopes, sample, check);
  for (const [owner, phrases] of Object.entries(sample.owners ?? {})) {
    for (const user of owners) {
      for (const phrase of phrases) {
        check(
          `${user} recalls "${phrase}"`,
          await isRecalled([scopeOf(user)], phrase),
          user === owner,
        );
      }
    }
  }

  const before = await countEvents();
  await importAll(files);
  await annals.idle();
  check("events added by importing again", (await countEvents()) - before, 0);
}

async function checkContents(scopes: Scope[], sample: Sample, check: Check) {
  const conversations = await gather(scopes, (s) => everyItem((paging) => s.conversations(paging)));
  check("conversations", conversations.length, sample.conversations);
  check("messages", sum(conversations.map(({ messageCount }) => messageCount)), sample.messages);

  const memories = await gather(scopes, (s) =>
    everyItem((paging) => s.list({ ...paging, status: "all" })),
  );
  const current = memories.filter(({ status }) => status === "current");
  check("memories", current.length, sample.memories);
  for (const phrase of sample.inMemory ?? []) {
    check(`inMemory "${phrase}"`, holding(current, phrase).length > 0, true);
  }
  for (const phrase of sample.notInMemory ?? []) {
    check(`notInMemory "${phrase}"`, holding(memories, phrase).length, 0);
  }
  for (const phrase of sample.historyOnly ?? []) {
    const places = [memories, current].map((list) => holding(list, phrase).length > 0);
    check(`historyOnly "${phrase}" (kept, current)`, places, [true, false]);
  }
  for (const [phrase, names] of Object.entries(sample.subjects ?? {})) {
    const named = holding(current, phrase).map(({ text }) =>
      names.filter((n) => text.includes(n)).join(),
    );
    check(`subjects of "${phrase}"`, named.toSorted(), names.toSorted());
  }

  for (const phrase of sample.findable ?? []) {
    const passages = await hitsOf(scopes, `"${phrase}"`, "passages");
    check(`findable "${phrase}"`, holding(passages, phrase).length > 0, true);
  }
  for (const phrase of sample.notFindable ?? []) {
    check(`notFindable "${phrase}" is found`, await isRecalled(scopes, phrase), false);
  }
  for (const [phrase, at] of Object.entries(sample.saidAt ?? {})) {
    const times = holding(await hitsOf(scopes, `"${phrase}"`), phrase).map((hit) =>
      hit.type === "passage" ? hit.at : hit.memory.saidAt,
    );
    check(`saidAt "${phrase}"`, [...new Set(times)], [at]);
  }
}

const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

const holding = <T extends { text: string }>(items: readonly T[], phrase: string) =>
  items.filter(({ text }) => text.includes(phrase));

const hitsOf = async (scopes: Scope[], query: string, only?: "passages") =>
  (await Promise.all(scopes.map((scope) => scope.recall(query, { only })))).flatMap(
    ({ hits }) => hits,
  );

const isRecalled = async (scopes: Scope[], phrase: string) =>
  holding(await hitsOf(scopes, phrase), phrase).length > 0;

async function gather<T>(scopes: Scope[], list: (scope: Scope) => AsyncIterable<T>): Promise<T[]> {
  const items: T[] = [];
  for (const scope of scopes) for await (const item of list(scope)) items.push(item);
  return items;
}
