import type { ImporterOptions, ImportItem } from "../../domain/ports/importer.ts";
import { Budget } from "./budget.ts";
import { chunksOf, counted } from "./bytes/chunks.ts";
import { asUtf8 } from "./bytes/encoding.ts";
import { Peekable } from "./bytes/peekable.ts";
import type { FileAccess, Input, InputFolder, Seekable } from "./file-access.ts";
import type { Format, OwnedItem, Reading } from "./format.ts";
import { Meter, throwIfCancelled } from "./meter.ts";
import { FileFault, problem, skipped } from "./problems.ts";
import { readText } from "./read-text.ts";
import { isZip, listZip, zipSignatureBytes } from "./zip/directory.ts";
import { unpack } from "./zip/entry.ts";

const maxZipDepth = 4;
const debris = /(^|[/\\])(__MACOSX[/\\]|(\._[^/\\]*|\.DS_Store|Thumbs\.db|desktop\.ini)$)/i;

interface Member {
  readonly name: string;
  read(): Reading;
}

/** Goes through the folders, zips and files of one import, and accounts for each of them. */
export class Walker {
  /** Every file, zip and folder met so far. */
  readonly names: string[] = [];
  readonly #inputs: readonly Input[];
  readonly #formats: readonly Format[];
  readonly #access: FileAccess;
  readonly #signal: AbortSignal | undefined;
  readonly #meter: Meter;
  readonly #unpacked: Budget;
  /** Apart from `#unpacked`, so that a streamed or nested zip is not charged twice. */
  readonly #spooled: Budget;

  constructor(
    inputs: readonly Input[],
    formats: readonly Format[],
    access: FileAccess,
    options: ImporterOptions,
  ) {
    const files = inputs.flatMap((input) => ("files" in input ? filesIn(input) : [input]));
    this.#inputs = inputs;
    this.#formats = formats;
    this.#access = access;
    this.#signal = options.signal;
    this.#meter = new Meter(files, options);
    this.#unpacked = new Budget(options.maxUnpackedBytes);
    this.#spooled = new Budget(options.maxUnpackedBytes);
  }

  async *items(): AsyncGenerator<OwnedItem> {
    for (const input of this.#inputs) {
      if (!(yield* this.#visit(this.#memberFor(input)))) yield unrecognised(input.name);
    }
    for (const format of this.#formats) yield* format.finish?.(this.names) ?? [];
  }

  #memberFor(input: Input): Member {
    const read = () => {
      if ("files" in input) return this.#readGroup(filesIn(input).map((f) => this.#memberFor(f)));
      return this.#readSeekable(input.name, () => input.open());
    };
    return { name: input.name, read };
  }

  async *#visit(member: Member): Reading {
    const { name } = member;
    this.names.push(name);
    try {
      if (yield* member.read()) return true;
    } catch (error) {
      if (!(error instanceof FileFault)) throw error;
      yield error.problem;
      return true;
    }
    const expected = this.#formats.map((format) => format.expects?.(name)).find(Boolean);
    if (expected) yield expected === "content" ? unrecognised(name) : skipped(name);
    return expected !== undefined;
  }

  /** Unknown files beside known ones are extras of an export. Alone, they are not an export. */
  async *#readGroup(members: readonly Member[]): Reading {
    const unknown: string[] = [];
    for (const member of members) if (!(yield* this.#visit(member))) unknown.push(member.name);
    if (unknown.length === members.length) return false;
    yield* unknown.map(skipped);
    return true;
  }

  async *#readSeekable(name: string, open: () => Promise<Seekable>): Reading {
    const file = this.#meter.seekable(await open());
    try {
      if (isZip(await file.read(0, zipSignatureBytes))) return yield* this.#readZip(name, file, 1);
      this.#unpacked.expect(file.size, name);
      return yield* this.#readStream(name, chunksOf(file), 0);
    } finally {
      await file.close();
    }
  }

  async *#readStream(name: string, chunks: AsyncIterable<Uint8Array>, depth: number): Reading {
    const bytes = new Peekable(chunks);
    try {
      if (isZip(await bytes.peek(({ length }) => length >= zipSignatureBytes))) {
        return yield* this.#readStreamedZip(name, bytes, depth + 1);
      }
      const utf8 = new Peekable(asUtf8(new Peekable(this.#charge(this.#unpacked, name, bytes))));
      const isEnclosed = !this.#inputs.some((input) => input.name === name);
      return yield* readText({ name, utf8, isEnclosed }, this.#formats);
    } finally {
      await bytes.close();
    }
  }

  async *#readStreamedZip(name: string, chunks: AsyncIterable<Uint8Array>, depth: number): Reading {
    if (depth > maxZipDepth) {
      throw new FileFault("too_large", name, "is inside too many zips. Unzip it and import that.");
    }
    // A nested zip that is cut off still has something to salvage.
    const faults: ImportItem[] = [];
    const charged = this.#charge(this.#spooled, name, chunks);
    const zip = await this.#access.spool(untilFault(charged, faults));
    try {
      yield* faults;
      return (yield* this.#readZip(name, zip, depth)) || faults.length > 0;
    } finally {
      await zip.close();
    }
  }

  async *#readZip(name: string, zip: Seekable, depth: number): Reading {
    const { entries, problems } = await listZip(zip, name);
    const files = entries.filter(({ path }) => !debris.test(path));
    const declared = files.reduce((total, { size }) => total + size, 0);
    this.#unpacked.expect(declared, name);
    yield* problems;

    const members = files.map((entry) => {
      const path = `${name}/${entry.path}`;
      return { name: path, read: () => this.#readStream(path, unpack(zip, entry, path), depth) };
    });
    return (yield* this.#readGroup(members)) || problems.length > 0;
  }

  #charge(budget: Budget, name: string, chunks: AsyncIterable<Uint8Array>) {
    return counted(chunks, (bytes) => {
      throwIfCancelled(this.#signal);
      budget.spend(bytes, name);
    });
  }
}

const filesIn = ({ files }: InputFolder) => files.filter(({ name }) => !debris.test(name));

const unrecognised = (name: string) => problem("unrecognised", name, "is not in a known format.");

async function* untilFault(chunks: AsyncIterable<Uint8Array>, faults: ImportItem[]) {
  try {
    yield* chunks;
  } catch (error) {
    if (!(error instanceof FileFault)) throw error;
    faults.push(error.problem);
  }
}
