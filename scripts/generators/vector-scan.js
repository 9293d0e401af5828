import { readFile } from "node:fs/promises";
import loadWabt from "wabt";
import { inProject } from "../project.js";

const source = inProject("src/projections/vector/scan.wat");

/** The SIMD scan as a module of bytes, so that no host has to find a `.wasm` file. */
export default async function assembleVectorScan() {
  const wabt = await loadWabt();
  const module = wabt.parseWat("scan.wat", await readFile(source, "utf8"), { simd: true });
  module.validate();
  const bytes = module.toBinary({}).buffer.join(", ");
  const text = `// Assembled from scan.wat by \`npm run generate\`.
export const scanModuleBytes: Uint8Array<ArrayBuffer> = new Uint8Array([${bytes}]);
`;
  const path = inProject("src/projections/vector/scan.generated.ts");
  return { files: [{ path, text }], inputs: [source] };
}
