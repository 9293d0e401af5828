/** Runs in the page: a panel over the real engine, and an invented person's memories. */
import { openIndexedDbStore } from "../../src/adapters/stores/indexeddb/index.ts";
import "../../src/hosts/panel/index.ts";
import { openAnnals } from "../../src/index.ts";

const me = { user: "me" };

/** Steps that a test can steer. The judge flags any two memories that name a blood type. */
export const steps = { isBroken: false };
const extractor = {
  id: "test-extractor",
  async extract({ text }) {
    if (steps.isBroken) throw new Error("The model did not answer.");
    return text.startsWith("Note: ") ? [{ type: "fact", text: text.slice(6) }] : [];
  },
};
const judge = {
  id: "test-judge",
  judge: async ({ memory, candidates }) =>
    candidates.flatMap(({ text }, candidate) =>
      [text, memory.text].every((claim) => claim.includes("blood type")) && text !== memory.text
        ? [{ candidate, kind: "contradiction", reason: "A person has one blood type." }]
        : [],
    ),
};

/** Gives every text the same vector, once the test lets it. */
export function heldEmbedder() {
  const { promise, resolve } = Promise.withResolvers();
  const embed = (texts) => promise.then(() => texts.map(() => Float32Array.of(1, 0, 0, 0)));
  return { embedder: { id: "held", dimensions: 4, embed }, release: resolve };
}

/** Unless a test asks for "idb://", IndexedDB comes without PGlite, which takes seconds to start. */
export async function open(options = {}) {
  const store = options.store ?? (await openIndexedDbStore("panel"));
  const annals = await openAnnals({ embedder: false, extractor, judge, ...options, store });
  const panel = document.createElement("annals-panel");
  Object.assign(panel, { annals, scope: me });
  document.querySelector("main").replaceChildren(panel);
  Object.assign(window, { annals, panel, me: annals.scope(me) });
}

/** The engine, with some of a scope's methods replaced. */
export const altered = (annals, methods) => ({
  ...Object.fromEntries(
    ["subscribe", "scopes", "status", "backup", "restore"].map((name) => [
      name,
      annals[name].bind(annals),
    ]),
  ),
  scope: (keys) =>
    new Proxy(annals.scope(keys), {
      get: (scope, name) => methods[name] ?? scope[name].bind(scope),
    }),
});

export async function seed(scope) {
  const say = async (conversation, title, at, content, reply) => {
    const messages = [
      { id: "asked", role: "user", content, at },
      { id: "answered", role: "assistant", content: reply, at },
    ];
    await scope.observe({ conversation, title, messages, learn: false });
    return { sources: [{ conversation, messageId: "asked" }], saidAt: at };
  };
  const save = (text, kind, details) => scope.remember(text, { kind, entities: [], ...details });

  await save("My blood type is A positive", "identity", { saidAt: "2023-02-11" });
  await save("My blood type is O negative", "identity", { saidAt: "2024-08-30" });
  await save("Ran the Bergen half marathon in 1:52", "event", {
    occurredAt: "2024-04-27",
    entities: ["Bergen"],
  });
  await save("Prefers short answers, with metric units", "instruction", { saidAt: "2023-06-04" });
  await save("Works as a marine biologist at Norrvik", "identity", {
    validFrom: "2022-09",
    entities: ["Norrvik"],
  });
  await save("Her sister Ingrid is getting married in Lisbon", "relationship", {
    saidAt: "2025-01-19",
    entities: ["Ingrid", "Lisbon"],
  });
  const oslo = await save("Lives in Oslo", "identity", {
    id: "oslo",
    validFrom: "2021-08",
    saidAt: "2023-01-14",
    entities: ["Oslo"],
  });
  await save(
    "Is severely allergic to peanuts",
    "constraint",
    await say(
      "dinner",
      "Dinner for six",
      "2025-02-08T16:10:00Z",
      "Six friends are coming on Saturday. Peanuts make my throat swell up, so no satay. Ideas?",
      "A fish soup with dill feeds six and needs no nuts.",
    ),
  );
  const cat = await save("Has a greyhound called Pippin", "relationship", {
    entities: ["Pippin"],
    saidAt: "2024-06-02",
  });
  await scope.correct(cat.id, "Has a whippet called Pippin", { saidAt: "2024-06-03" });
  await scope.correct(oslo.id, "Lives in Bergen", {
    as: "update",
    validFrom: "2024-03",
    saidAt: "2024-03-09",
  });
  await save("Lives in Bergen, near the harbour in Sandviken", "identity", {
    ...(await say(
      "runs",
      "Running routes",
      "2025-03-12T07:40:00Z",
      "We finally unpacked in Sandviken, right by the harbour. Where can I run with Pippin before work?",
      "Fjellveien is flat, quiet and ten minutes from you.",
    )),
    entities: ["Bergen", "Sandviken"],
  });
}
