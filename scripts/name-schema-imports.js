// A bundler takes `const { Struct } = Schema` for a use of the whole namespace, and keeps 300 KB of
// Effect that nothing calls. So in dist/ each such line becomes an import by name.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";

const DESTRUCTURING = /^const \{([^}]*)\} = Schema;$/m;

/** @param {string} dist */
export async function nameSchemaImports(dist) {
  for (const file of await readdir(dist, { recursive: true })) {
    if (!file.endsWith(".js")) continue;
    const text = await readFile(join(dist, file), "utf8");
    const [line, names] = DESTRUCTURING.exec(text) ?? [];
    if (!line || !names) continue;
    const imports = `import {${names.replaceAll(":", " as")}} from "effect/Schema";`;
    await writeFile(join(dist, file), text.replace(line, imports));
  }
}
