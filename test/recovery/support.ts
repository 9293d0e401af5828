import { createHash } from "node:crypto";
import { Encrypter } from "age-encryption";
import { expect } from "vitest";
import { streamOf } from "../../src/domain/keys.ts";
import { all, eventsOf, memoriesOf } from "../api/support.ts";
import { ANA, chat, open, range, scratchFolder, sql } from "../engine/support.ts";

export const BO = { user: "bo" };
export const KEY = { passphrase: "correct horse" };
/** More events than one page holds. */
export const MANY = 600;

export async function openNew(options = {}) {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder, options);
  return { folder, annals, ana, bo: annals.scope(BO) };
}

const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());
export const backupOf = (annals, options = {}) =>
  bytesOf(annals.backup({ ...KEY, workFactor: 10, ...options }));
export const logOf = (annals, options = {}) => new Response(annals.log(options)).text();

export function encrypted(text) {
  const encrypter = new Encrypter();
  encrypter.setPassphrase(KEY.passphrase);
  encrypter.setScryptWorkFactor(10);
  return encrypter.encrypt(text);
}

export const pad = (scope, conversation = "long", count = MANY) =>
  scope.observe({
    ...chat(
      conversation,
      range(count).map((n) => `Line ${n} of ${conversation}`),
    ),
    learn: false,
  });

/** Event 1 names each scope, and events 2 to 6 of Ana's are `Fact 2` to `Fact 6`. */
export async function fiveFacts() {
  const opened = await openNew();
  for (const n of [2, 3, 4, 5, 6]) await opened.ana.remember(`Fact ${n}`, { id: `f${n}` });
  await opened.bo.remember("Rows");
  await opened.annals.idle();
  return opened;
}

const byId = (items) => items.toSorted((a, b) => a.id.localeCompare(b.id));

/** All that a scope holds, in an order that does not depend on its log's. */
export const contentsOf = async (scope) => ({
  memories: byId(await memoriesOf(scope)),
  conversations: await Promise.all(
    byId(await all((paging) => scope.conversations(paging))).map(({ id }) =>
      scope.conversation(id),
    ),
  ),
  profile: await scope.profile(),
});

export const problemsIn = ({ problems }) => problems.map(({ code, seq }) => [code, seq]);

export async function expectSound(annals, options = {}) {
  expect(await annals.audit(options)).toMatchObject({ ok: true, problems: [] });
}

export const ANAS = `stream = (SELECT id FROM annals_streams WHERE name = '${streamOf(ANA)}')`;

/** Damage to Ana's stream, as a person with a SQL shell would do it. */
export const damage = (folder) => {
  const run = (statement, ...values) => sql(folder, statement, ...values);
  const setHead = (expression, ...values) =>
    run(`UPDATE annals_streams SET head = ${expression} WHERE name = ?`, ...values, streamOf(ANA));
  const setEvent = (seq, change) =>
    run(`UPDATE annals_events SET ${change} WHERE ${ANAS} AND seq = ?`, seq);
  const removeEvents = async (condition) => {
    for (const table of ["annals_events", "annals_tags"])
      await run(`DELETE FROM ${table} WHERE ${ANAS} AND seq ${condition}`);
  };
  return {
    run,
    setHead,
    setEvent,
    removeEvents,
    editEnvelope: (seq) => setEvent(seq, `envelope = replace(envelope, '"host"', '"user"')`),
    setBody: (seq, expression) =>
      run(
        `UPDATE annals_bodies SET body = ${expression}
         WHERE id = (SELECT body_id FROM annals_events WHERE ${ANAS} AND seq = ?)`,
        seq,
      ),
    async swap(a, b) {
      await setEvent(a, "seq = -1");
      await setEvent(b, `seq = ${a}`);
      await setEvent(-1, `seq = ${b}`);
    },
    /** Makes every hash agree with the envelopes as they now are. */
    async rechain() {
      let hash = sha256(streamOf(ANA));
      const events = await run(`SELECT * FROM annals_events WHERE ${ANAS} ORDER BY seq`);
      for (const { seq, envelope } of events)
        await setEvent(seq, `hash = '${(hash = sha256(hash + envelope))}'`);
      await setHead("json_set(head, '$.hash', ?)", hash);
    },
  };
};

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

export const typesIn = async (scope) => new Set((await eventsOf(scope)).map(({ type }) => type));
