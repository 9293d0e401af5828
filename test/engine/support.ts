import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Database } from "../../src/adapters/stores/sqlite/database.ts";
import { STORE_FILE } from "../../src/adapters/stores/sqlite/index.ts";
import { openAnnals } from "../../src/index.ts";
import { refusal } from "../api/support.ts";
import { withoutLearning } from "../without-learning.ts";

export { recalled, refusal } from "../api/support.ts";

export const ANA = { user: "ana" };

export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "annals-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const fileOf = (folder) => join(folder, STORE_FILE);

/** An engine that is closed when the test ends, with no embedder unless it is given one. */
export async function open(store, options = {}) {
  const annals = await openAnnals({ store, embedder: false, ...withoutLearning, ...options });
  onTestFinished(() => annals.close());
  return { annals, ana: annals.scope(ANA) };
}

/** A connection of its own, as a person with a SQL shell would have. */
export async function connect(folder) {
  const database = await Database.open(fileOf(folder));
  onTestFinished(() => database.close());
  return database;
}

export async function sql(folder, statement, ...values) {
  const database = await Database.open(fileOf(folder));
  try {
    return database.all(statement, ...values).map((row) => Object.assign({}, row));
  } finally {
    database.close();
  }
}

/** The bytes of every file in the store, in lower case. */
export const bytesIn = (folder) =>
  readdirSync(folder)
    .map((name) => readFileSync(join(folder, name), "latin1").toLowerCase())
    .join("\n");

export const codeOf = async (promise) => (await refusal(promise)).code;

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 20 });

export const range = (count) => Array.from({ length: count }, (_, index) => index);

export const listed = async (scope) =>
  (await scope.list({ limit: 1000 })).items.map(({ text }) => text).toReversed();

export const chat = (conversation, contents) => ({
  conversation,
  messages: contents.map((content, index) => ({ id: `m${index}`, role: "user", content })),
});

/** Whole numbers below a bound, the same for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** A clock whose timers fire only when it is advanced. */
export function manualClock() {
  let now = Date.parse("2026-01-01T00:00:00Z");
  const timers = new Set();
  return {
    timers,
    now: () => new Date(now),
    setTimeout(callback, delayMs) {
      const timer = { callback, at: now + delayMs };
      timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => void timers.delete(timer),
    advance(ms) {
      now += ms;
      const due = [...timers].filter(({ at }) => at <= now).toSorted((a, b) => a.at - b.at);
      for (const timer of due) if (timers.delete(timer)) timer.callback();
    },
  };
}
