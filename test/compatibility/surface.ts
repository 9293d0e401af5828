/** The declarations that a package's entry points expose, with no comments and no file names. */
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

const DECLARATION =
  /^(export )?(?:declare )?(?:abstract )?(?:interface|type|class|const|function) ([\w$]+)/;
const LINK = /^(import|export) (?:type )?(?:\{(.*)\}|\*(?: as (\w+))?) from "(\.[^"]+)"/s;

function parse(path) {
  const file = { path, declared: new Map(), linked: new Map(), starred: [], exported: new Set() };
  // The compiler starts each statement, and nothing else, with a letter at the margin.
  for (const statement of readFileSync(path, "utf8").split(/\n(?=[a-z])/)) {
    const [, isExported, name] = DECLARATION.exec(statement) ?? [];
    if (name) {
      const text = statement.replace(/^(export )?(declare )?/, "").trimEnd();
      file.declared.set(name, [...(file.declared.get(name) ?? []), text]);
      if (isExported) file.exported.add(name);
      continue;
    }
    const [, verb, names, namespace, from] = LINK.exec(statement) ?? [];
    if (!from || namespace) continue;
    const target = resolve(dirname(path), from.replace(/\.[jt]s$/, ".d.ts"));
    if (names === undefined) file.starred.push(target);
    for (const specifier of names?.split(",") ?? []) {
      const [theirs, ours = theirs] = specifier
        .trim()
        .replace(/^type /, "")
        .split(" as ");
      file.linked.set(ours, { target, theirs });
      if (verb === "export") file.exported.add(ours);
    }
  }
  return file;
}

/** `entries` maps each entry point's name to its declaration file. */
export function surfaceOf(entries) {
  const files = new Map();
  const fileAt = (path) => files.get(path) ?? files.set(path, parse(path)).get(path);
  const exportsOf = (file) => [
    ...Array.from(file.exported, (name) => ({ file, name })),
    ...file.starred.flatMap((path) => exportsOf(fileAt(path))),
  ];

  const texts = new Set();
  const visit = (file, name) => {
    const link = file.linked.get(name);
    if (link) visit(fileAt(link.target), link.theirs);
    for (const declaration of file.declared.get(name) ?? []) {
      const text = declaration.replaceAll(/import\("\.[^"]*"\)\.|\n *#private;/g, "");
      if (texts.has(text)) continue;
      texts.add(text);
      // Neither a string nor the name of a field refers to a declaration.
      const code = text.replaceAll(/"[^"]*"|[\w$]+\??[:(]/g, "");
      for (const word of code.match(/[\w$]+/g)) visit(file, word);
    }
  };

  const lists = Object.entries(entries).map(([entry, path]) => {
    const exported = exportsOf(fileAt(path));
    for (const { file, name } of exported) visit(file, name);
    return [`// ${entry}`, ...exported.map(({ name }) => String(name)).toSorted()].join("\n");
  });
  const byName = (text) => DECLARATION.exec(text)[2] + text;
  const sorted = [...texts].toSorted((a, b) => (byName(a) < byName(b) ? -1 : 1));
  return `${[...lists, ...sorted].join("\n\n")}\n`;
}
