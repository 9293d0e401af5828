// The package leaves out its own types. It is pinned to 1.16: from 1.17 a tensor's `data` is a
// getter, which @xenova/transformers 2 loses when it copies the tensor.
declare module "onnxruntime-node" {
  export const InferenceSession: {
    create(path: string, options: { intraOpNumThreads: number }): Promise<unknown>;
  };
}
