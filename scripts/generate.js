// Writes the git-ignored `*.generated.*` files that the source imports.
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import loadWabt from "wabt";

const source = new URL("../src/projections/vector/scan.wat", import.meta.url);
const target = new URL("scan.generated.ts", source);

if (existsSync(source)) {
  const wabt = await loadWabt();
  const module = wabt.parseWat("scan.wat", await readFile(source, "utf8"), { simd: true });
  module.validate();
  const bytes = module.toBinary({}).buffer.join(", ");
  await writeFile(
    target,
    `// Assembled from scan.wat by \`npm run generate\`.
export const scanModuleBytes: Uint8Array<ArrayBuffer> = new Uint8Array([${bytes}]);
`,
  );
}
