import { packedWorker } from "../generating/packed-worker.js";

const pglite = "node_modules/@electric-sql/pglite";

export default packedWorker({
  entry: "src/adapters/recent/database-worker.ts",
  assets: {
    "pglite.wasm": `${pglite}/dist/pglite.wasm`,
    "pglite.data": `${pglite}/dist/pglite.data`,
    "initdb.wasm": `${pglite}/dist/initdb.wasm`,
    "vector.tar.gz": `${pglite}-pgvector/dist/vector.tar.gz`,
  },
});
