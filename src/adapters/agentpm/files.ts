/** Reads the files of a package or a workspace. Every error names the file, and the field if one is at fault. */
import type * as Schema from "effect/Schema";
import { type ReadOptions, readBytes } from "./files/bytes.ts";
import { type DecodeOptions, decodeJson, parseJson } from "./files/json.ts";
import { textOf } from "./files/text.ts";

export { type ReadOptions, readBytes } from "./files/bytes.ts";
export { type FileRef, fileError, isMissingFile } from "./files/errors.ts";
export { decodeJson, parseJson } from "./files/json.ts";
export { resolveInside } from "./files/paths.ts";
export { textOf } from "./files/text.ts";

export async function readJsonFile<T>(
  root: string,
  path: string,
  schema: Schema.Decoder<T>,
  options: ReadOptions & DecodeOptions = {},
): Promise<T> {
  const file = { root, path, code: options.code };
  const text = textOf(file, await readBytes(root, path, options));
  return decodeJson(file, parseJson(file, text), schema, options);
}
