/** The documents of a context package. Only their hashes are held, and each is checked as it is served. */
import { messageOf } from "../../../domain/errors.ts";
import { quoted } from "../../../domain/text.ts";
import { fileError, readBytes, textOf } from "../files.ts";
import { MIB } from "../files/bytes.ts";
import { Aggregate, checkRecorded, hashOfBytes, REINSTALL } from "../files/hashes.ts";
import { MANIFEST_PATH } from "../files/manifest.ts";
import { knowledgeError } from "./errors.ts";
import type { ContextKnowledge } from "./manifest.ts";

const LIMIT = { maxBytes: 64 * MIB };

export interface Documents {
  /** In the order declared. */
  readonly paths: readonly string[];
  read(path: string): Promise<string>;
}

export async function loadDocuments(root: string, declared: ContextKnowledge): Promise<Documents> {
  const manifest = { root, path: MANIFEST_PATH };
  const hashes = new Map<string, string>();
  const all = new Aggregate();
  let totalBytes = 0;
  for (const [index, { path, ...recorded }] of declared.documents.entries()) {
    const at = ["knowledge", "documents", index];
    if (hashes.has(path))
      throw fileError(manifest, [...at, "path"], `repeats ${quoted(path)}. Declare it once.`);
    const bytes = await readBytes(root, path, LIMIT);
    hashes.set(path, hashOfBytes(bytes));
    checkRecorded(manifest, [...at, "sha256"], recorded.sha256, hashes.get(path), path);
    checkRecorded(manifest, [...at, "bytes"], recorded.bytes, bytes.length, path);
    all.add(path, bytes);
    totalBytes += bytes.length;
  }
  const check = (field: keyof typeof declared.context, actual: string | number) => {
    const at = ["knowledge", "context", field];
    checkRecorded(manifest, at, declared.context[field], actual, "the documents");
  };
  check("document_count", hashes.size);
  check("total_bytes", totalBytes);
  check("content_hash", all.finish());

  const paths = [...hashes.keys()];
  return {
    paths,
    async read(path) {
      const hash = hashes.get(path);
      if (hash === undefined)
        throw knowledgeError(
          "undeclared_document",
          `${quoted(path)} is not a document of this package. It has ${paths.join(", ") || "none"}.`,
        );
      return readUnchanged(root, path, hash).catch((cause: unknown) => {
        throw knowledgeError("context_load_failed", messageOf(cause), { cause });
      });
    },
  };
}

async function readUnchanged(root: string, path: string, hash: string): Promise<string> {
  const bytes = await readBytes(root, path, LIMIT);
  if (hashOfBytes(bytes) === hash) return textOf({ root, path }, bytes);
  throw fileError({ root, path }, [], `has changed since it was verified. ${REINSTALL}`);
}
