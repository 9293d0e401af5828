/** Any service, with fixed answers. It imports nothing of Annals, so it starts at once. */
import { createInterface } from "node:readline";

const manner = process.argv[2];

const descriptor = {
  space_models: ["document", "collection", "sequence"],
  retrieval_modes: ["key", "filter", "chronological"],
  retention_actions: ["delete", "archive"],
  constraints: ["append_only"],
  capacity: true,
  durable_trigger_state: false,
  atomic_batches: false,
};

const offers = {
  memory: ({ spaces }) => ({
    descriptor,
    packages: spaces.map((one) => ({ ...one, version: one.package_version, ready: true })),
  }),
  knowledge: ({ packages }) => ({
    modes: ["context_document"],
    features: [],
    packages: packages.map(({ name, version }) => ({ package: name, version, ready: true })),
  }),
  embedding: () => ({
    embedding_spaces: [
      { provider: "garden", model: "three-axes", dimensions: 3, normalized: true },
    ],
  }),
  model: () => ({}),
};

const answers = {
  count: ({ request }) => ({ ...request, ok: true, count: 42 }),
  retrieve: ({ request }) => ({
    ...request,
    ok: true,
    content: JSON.stringify({ cwd: process.cwd(), env: Object.keys(process.env) }),
  }),
  embed: () => ({ vector: [1, 0, 0] }),
  generate: () => ({ reply: { text: "From the process" } }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { kind, method, payload, ...head } = JSON.parse(line);
  const send = (frame) => console.log(JSON.stringify({ ...head, ...frame }));
  if (kind === "initialize") {
    const result = { ready: manner !== "unready", ...offers[head.service](payload) };
    send({ kind: "initialized", result });
  } else if (method === "write" && manner === "dies") process.exit(3);
  else if (method === "write" && manner === "babbles") console.log("Saving…");
  else if (manner !== "hangs") send({ kind: "response", result: answers[method](payload) });
}
