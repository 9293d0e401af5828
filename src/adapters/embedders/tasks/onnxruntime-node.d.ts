// This release of the package leaves out its own types.
declare module "onnxruntime-node" {
  export const InferenceSession: {
    create(path: string, options: { intraOpNumThreads: number }): Promise<unknown>;
  };
}
