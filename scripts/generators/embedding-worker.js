import { emptyModules } from "../generating/empty-modules.js";
import { packedWorker } from "../generating/packed-worker.js";

export default packedWorker({
  entry: "src/adapters/embedders/browser/embedding-worker.ts",
  assets: { runtime: "node_modules/onnxruntime-web/dist/ort-wasm-simd.wasm" },
  esbuild: {
    // The build without WebGL and threads is a tenth of the size.
    alias: { "onnxruntime-web": "onnxruntime-web/dist/ort.wasm-core.min.js" },
    plugins: [emptyModules(/^(sharp|onnxruntime-node)$/)],
  },
});
