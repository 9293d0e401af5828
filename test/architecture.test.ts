import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import { transformSync } from "esbuild";
import { expect, it } from "vitest";

const SOURCE = new URL("../src/", import.meta.url);

/** What each layer may import, besides itself. The wiring is src/*.ts, src/importing/ and src/agentpm/. */
const BELOW = {
  domain: [],
  projections: ["domain"],
  actors: ["projections", "domain"],
  adapters: ["domain"],
  wiring: ["actors", "projections", "adapters", "domain"],
  testing: ["wiring", "actors", "projections", "adapters", "domain"],
  hosts: ["testing", "wiring", "actors", "projections", "adapters", "domain"],
};
const PORTABLE = ["domain", "projections", "actors"];

const HOST_GLOBALS = `window document navigator location self localStorage sessionStorage indexedDB
  caches fetch Worker BroadcastChannel WebSocket XMLHttpRequest globalThis global process Buffer
  Deno setImmediate`.split(/\s+/);
const IMPURE_GLOBALS =
  "Date.now Math.random crypto performance setTimeout setInterval console".split(" ");

const layerOf = (path) => /^(?!importing\/|agentpm\/)([^/]+)\//.exec(path)?.[1] ?? "wiring";

const importsIn = (text) =>
  [...text.matchAll(/(?:^(?:import|export)\b[^;"]*?\bfrom |^import |\bimport\()"([^"]+)"/gm)].map(
    ([, specifier]) => specifier,
  );

/** esbuild replaces only free names, so a local `window` or a word in a comment is not taken for one. */
function globalsIn(text, names) {
  const define = Object.fromEntries(names.map((name, index) => [name, `__global_${index}__`]));
  const { code } = transformSync(text, { loader: "ts", define });
  return names.filter((name) => code.includes(define[name]));
}

const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts"))
  .map((path) => ({
    path,
    layer: layerOf(path),
    text: readFileSync(new URL(path, SOURCE), "utf8"),
  }));

const offences = (layers, find) =>
  files
    .filter(({ layer }) => layers.includes(layer))
    .flatMap((file) => find(file).map((what) => `${file.path}: ${what}`));

it("recognises every form of import, and only real globals", () => {
  const text = `import type { A } from "a";\nimport {\n  b,\n} from "b";\nimport "c";
export * from "d";\nconst window = await import("e"); // document\nwindow.open(process.env, b);`;
  expect(importsIn(text)).toEqual(["a", "b", "c", "d", "e"]);
  expect(globalsIn(text, HOST_GLOBALS)).toEqual(["process"]);
});

it("keeps every file in a known layer", () => {
  expect(files.length).toBeGreaterThan(0);
  expect(files.filter(({ layer }) => !(layer in BELOW)).map(({ path }) => path)).toEqual([]);
});

it("points imports one way", () => {
  const upward = ({ path, layer, text }) =>
    importsIn(text)
      .filter((specifier) => specifier.startsWith("."))
      .map((specifier) => posix.join(posix.dirname(path), specifier))
      .filter((target) => target !== "../package.json")
      .filter((target) => ![layer, ...BELOW[layer]].includes(layerOf(target)));
  expect(offences(Object.keys(BELOW), upward)).toEqual([]);
});

it("keeps Node's modules out of the domain, projections and actors", () => {
  expect(
    offences(PORTABLE, ({ text }) => importsIn(text).filter((name) => isBuiltin(name))),
  ).toEqual([]);
});

it("keeps each runtime's own globals out of them too", () => {
  expect(offences(PORTABLE, ({ text }) => globalsIn(text, HOST_GLOBALS))).toEqual([]);
});

it("keeps clocks, timers and randomness out of the domain", () => {
  expect(offences(["domain"], ({ text }) => globalsIn(text, IMPURE_GLOBALS))).toEqual([]);
});
