import type { ImporterOptions } from "../../domain/ports/importer.ts";
import { Budget } from "./budget.ts";
import { counted } from "./bytes/chunks.ts";
import type { FileAccess, Input, InputFile, InputFolder, Seekable } from "./file-access.ts";
import { Meter } from "./meter.ts";

/** Temporary copies of the streams of one import, which can otherwise be read only once. */
export class Spools {
  readonly #access: FileAccess;
  readonly #copies: Seekable[] = [];

  constructor(access: FileAccess) {
    this.#access = access;
  }

  /** The inputs, with a copy in the place of each stream. */
  async hold(given: readonly (InputFile | InputFolder)[], options: ImporterOptions) {
    const meter = new Meter(
      given.filter((input) => "chunks" in input),
      options,
    );
    const budget = new Budget(options.maxUnpackedBytes);
    const inputs: Input[] = [];
    for (const input of given) {
      if (!("chunks" in input)) {
        inputs.push(input);
        continue;
      }
      const { name } = input;
      const chunks = counted(meter.stream(input), (bytes) => budget.spend(bytes, name));
      const copy = await this.#access.spool(chunks);
      this.#copies.push(copy);
      const { size } = copy;
      const borrowed: Seekable = {
        size,
        read: (...range) => copy.read(...range),
        async close() {},
      };
      inputs.push({ name, size, open: async () => borrowed });
    }
    return inputs;
  }

  async close(): Promise<void> {
    await Promise.all(this.#copies.splice(0).map((copy) => copy.close()));
  }
}
