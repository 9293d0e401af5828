// A memory provider that misbehaves on request. Plain JavaScript, so that it starts at once.
// Usage: unruly.mjs <journal> [what each start does with its handshake...]
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const [journal, ...handshakes] = process.argv.slice(2);
const note = (entry) => appendFileSync(journal, `${JSON.stringify(entry)}\n`);
const earlierStarts = readFileSync(journal, "utf8").split('"started"').length - 1;
note({ started: process.pid, env: process.env, cwd: process.cwd() });

const descriptor = {
  space_models: ["collection"],
  retrieval_modes: ["key"],
  retention_actions: [],
  constraints: [],
  capacity: false,
  durable_trigger_state: false,
  atomic_batches: false,
};
const packages = [{ package: "@acme/notes", version: "1.0.0", ready: true }];
const stayAlive = () => setInterval(() => {}, 1000);
const flood = (text) => process.stdout.write(text, () => setImmediate(flood, text));

function act(how, { id, kind }, result) {
  const head = { protocol: "agentpm-service", version: 1, service: "memory", id };
  const answer = kind === "initialize" ? "initialized" : "response";
  const line = (more) => `${JSON.stringify({ ...head, kind: answer, result, ...more })}\n`;
  const send = (more) => process.stdout.write(line(more));
  const saying = (more) => send({ result: { ...result, ...more } });
  const error = { code: "disk_full", message: "No room.", retryable: true };
  const acts = {
    hang: stayAlive,
    die: () => process.stderr.write("\u001b[31mout of cheese\n", () => process.exit(3)),
    "die mid-frame": () => process.stdout.write(line().slice(0, 40), () => process.exit(3)),
    rubbish: () => console.log("Listening!"),
    blank: () => console.log(),
    "version 2": () => send({ version: 2 }),
    "endless line": () => flood("x".repeat(2 ** 20)),
    "endless frames": () => flood(line({ id: "other" }).repeat(100)),
    "wrong id": () => send({ id: "other" }),
    "error frame": () => send({ kind: "error", error }),
    "wrong echo": () => saying({ space: "other" }),
    "wrong count": () => saying({ count: -1 }),
    "no reason": () => saying({ ok: false }),
    refuse: () => saying({ ok: false, error }),
    full: () => saying({ ok: false, error: { ...error, code: "capacity_exceeded" } }),
    "not ready": () => saying({ ready: false, reason: "No database." }),
    "wrong name": () => saying({ registry_id: "other" }),
    "unknown mode": () => saying({ descriptor: { ...descriptor, retrieval_modes: ["psychic"] } }),
    "attests nothing": () => saying({ packages: [] }),
    event() {
      send({ kind: "event" });
      send();
    },
    noisy() {
      process.stderr.write(`${"x".repeat(2 ** 20)}\nworking\n`, () => send());
      send({ id: "other" });
    },
    slow: () => setTimeout(() => (note({ answered: id }), send()), 20),
    stubborn() {
      const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], {
        stdio: "inherit",
      });
      note({ spawned: child.pid });
      process.on("SIGTERM", () => {});
      stayAlive();
      send();
    },
  };
  (acts[how] ?? send)();
}

// A request's `space` says what to do with it.
for await (const line of createInterface({ input: process.stdin })) {
  const frame = JSON.parse(line);
  const { request } = frame.payload;
  if (request) note({ asked: request.space });
  if (request) act(request.space, frame, { ok: true, ...request, count: 7 });
  else act(handshakes[earlierStarts], frame, { ready: true, descriptor, packages });
}
note({ ended: process.pid });
