/** What the manifests of Memory and Knowledge packages have in common. */
import * as Schema from "effect/Schema";
import { Struct, optional } from "effect/Schema";
import { AnnalsError } from "../../../domain/errors.ts";
import { quoted } from "../../../domain/text.ts";
import { AnyObject } from "../../../domain/wire/shapes.ts";
import { readBytes } from "./bytes.ts";
import { fileError } from "./errors.ts";
import { decodeJson, parseJson } from "./json.ts";
import { isSafeRelativePath } from "./paths.ts";
import { textOf } from "./text.ts";

export const MANIFEST_PATH = "agent.json";

export const textThat = (expected: string, test: (text: string) => boolean) =>
  Schema.String.check(Schema.makeFilter((text: string) => test(text) || `Expected ${expected}`));

export const Text = textThat("some text", (text) => text.trim() !== "");
export const Path = textThat(
  'a relative path inside the package, without ".."',
  isSafeRelativePath,
);
export const Hash = textThat('"sha256:" and 64 hex digits', (text) =>
  /^sha256:[0-9a-f]{64}$/.test(text),
);
export const Version = textThat('a version such as "1.0.0"', (text) =>
  /^(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$/.test(text),
);

export const Positive = Schema.Int.check(Schema.isGreaterThanOrEqualTo(1));

export const commonFields = {
  $schema: optional(Schema.String),
  name: Text,
  version: Version,
  description: Schema.String,
  readme: optional(Schema.String),
  license: optional(Schema.Union([Schema.String, AnyObject])),
};

/** `name` is `@owner/name`. A manifest holds only the second half. */
export async function readManifest<T extends { readonly name: string }>(
  root: string,
  name: string,
  kind: "memory" | "knowledge",
  schema: Schema.Decoder<T>,
): Promise<{ manifest: T; bytes: Uint8Array; text: string }> {
  const shortName = /^@[^/@\s]+\/([^/@\s]+)$/.exec(name)?.[1];
  if (shortName === undefined)
    throw new AnnalsError(
      "invalid_input",
      `${quoted(name)} is not a package's name. Write it as @owner/name, with no version.`,
    );
  const file = { root, path: MANIFEST_PATH };
  const bytes = await readBytes(root, file.path);
  const text = textOf(file, bytes);
  const json = parseJson(file, text);
  // Before the rest, which would call every field of another kind unknown.
  decodeJson(file, json, Struct({ kind: Schema.Literal(kind) }), { unknownFields: "ignore" });
  const manifest = decodeJson(file, json, schema);
  if (manifest.name === shortName) return { manifest, bytes, text };
  const problem = `is ${quoted(manifest.name)}, so this is not ${name}. Check the name and the folder.`;
  throw fileError(file, ["name"], problem);
}
