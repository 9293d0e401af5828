import { scanModuleBytes } from "./scan.generated.ts";

const PAGE_BYTES = 65_536;
/** Growing can set off a garbage collection, so memory doubles, by at most this much at a time. */
const MAX_SPARE_BYTES = 16 * 2 ** 20;

/** scan.wat says what each does. */
interface Loops {
  readonly dot: (row: number, width: number) => number;
  readonly sketch: (row: number, width: number, unit: number, out: number) => void;
  readonly estimate: (block: number, end: number, width: number, out: number) => void;
}

let compiled: WebAssembly.Module | undefined;

/** The loops of scan.wat, over a memory of their own. */
export class Scanner {
  readonly loops: Loops;
  readonly #memory = new WebAssembly.Memory({ initial: 1 });

  constructor() {
    compiled ??= new WebAssembly.Module(scanModuleBytes);
    const { exports } = new WebAssembly.Instance(compiled, { host: { memory: this.#memory } });
    this.loops = exports as unknown as Loops;
  }

  /** A view of it lasts until the next `reserve`. */
  get buffer(): ArrayBuffer {
    return this.#memory.buffer;
  }

  reserve(bytes: number): void {
    const missing = bytes - this.buffer.byteLength;
    const spare = Math.min(bytes, MAX_SPARE_BYTES);
    if (missing > 0) this.#memory.grow(Math.ceil((missing + spare) / PAGE_BYTES));
  }
}
