import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { OnDeviceEmbeddings } from "../../../src/hosts/provider/on-device.ts";
import { memoryConformance } from "../../../src/testing/index.ts";
import { toyModel, writeModel } from "../../embedders/toy-model.ts";

/** A tiny model in `folder`, so that the checks of semantic reads run too. */
export function toyEmbeddings(folder: string) {
  const model = join(folder, "model");
  const embeddings = new OnDeviceEmbeddings(model, 100_000);
  beforeAll(() => writeModel(model, toyModel()));
  afterAll(() => embeddings.close());
  return { model, embeddings };
}

/** Every check must pass, with none skipped. A runtime lives on until a check restarts it. */
export function itConforms(open, folder: string): void {
  let kept;
  afterAll(() => kept?.runtime.close());
  const runtimes = () => {
    let opened = 0;
    return async () => {
      if (opened++ > 0) await kept.runtime.close();
      if (opened > 1 || !kept) kept = { runtime: await open() };
      const initialize = (spaces) => (kept.offer ??= kept.runtime.initialize(spaces));
      return { ...kept.runtime, initialize, close: undefined };
    };
  };
  for (const { name, run } of memoryConformance(runtimes, { folder }))
    it(name, () => expect(run()).resolves.toEqual({}));
}
