/** The parts of importing that differ between platforms. Both reject with an `AnnalsError`. */
export interface FileAccess {
  /** Finds what a path holds, and checks that it can be read. Leaves nothing open. */
  expand(path: string): Promise<InputFile | InputFolder>;
  /** Stores a stream until the result is closed. For what must be read out of order, or twice. */
  spool(chunks: AsyncIterable<Uint8Array>): Promise<Seekable>;
}

export interface InputFolder {
  readonly name: string;
  /** Every file below it, however deep. */
  readonly files: readonly SeekableFile[];
}

export type InputFile = SeekableFile | StreamedFile;

/** What can be read more than once. */
export type Input = SeekableFile | InputFolder;

export interface SeekableFile {
  readonly name: string;
  readonly size: number;
  open(): Promise<Seekable>;
}

export interface StreamedFile {
  readonly name: string;
  readonly chunks: AsyncIterable<Uint8Array>;
}

export interface Seekable {
  readonly size: number;
  /** Gives fewer bytes than asked for only at the end. */
  read(offset: number, length: number): Promise<Uint8Array>;
  close(): Promise<void>;
}
