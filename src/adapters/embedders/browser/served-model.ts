import { AnnalsError } from "../../../domain/errors.ts";
import { hubFolder, isHubName } from "../files/model-names.ts";
import type { ServedModel } from "./contract.ts";

/** Reads `model` as a hub name if it looks like one, and otherwise as the address of a folder. */
export function servedModel(model: string, option: "embedder" | "reranker"): ServedModel {
  if (isHubName(model)) return { model, folder: hubFolder(model), isOnHub: true };
  const base = globalThis.document?.baseURI ?? location.href;
  const url = URL.canParse(model, base) ? new URL(model, base) : undefined;
  if (!url || url.username || url.password || !url.pathname.startsWith("/")) {
    // It is not quoted, as it may hold a password.
    throw new AnnalsError(
      "invalid_input",
      `The ${option} is neither a hub name nor the address of a folder. Give "owner/model", ` +
        `a path such as "/models/minilm", or a URL with no user name or password.`,
    );
  }
  url.hash = "";
  url.pathname = url.pathname.replace(/\/+$/, "");
  return { model, folder: url.href, isOnHub: false };
}
