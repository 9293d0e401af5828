import { AnnalsError } from "../../domain/errors.ts";

/** A limit on the bytes that one import may produce. */
export class Budget {
  readonly #limit: number;
  #spent = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Refuses a declared size that would not fit, before any work is done on it. */
  expect(bytes: number, file: string): void {
    if (this.#spent + bytes <= this.#limit) return;
    throw new AnnalsError(
      "too_large",
      `${file} takes this import past its limit of ${this.#limit.toLocaleString("en")} unpacked bytes. Import fewer files at a time, or raise the limit.`,
      { details: { file, limit: this.#limit } },
    );
  }

  spend(bytes: number, file: string): void {
    this.expect(bytes, file);
    this.#spent += bytes;
  }
}
