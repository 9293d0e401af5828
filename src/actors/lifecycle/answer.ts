import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Generate, GenerateRequest } from "../../domain/lifecycle/generate.ts";
import { draftOf } from "../../domain/lifecycle/plan.ts";
import type { Target } from "../../domain/lifecycle/target.ts";
import type { Json } from "../../domain/ports/memory-runtime.ts";
import { defined } from "../../domain/values.ts";

export type Answer = { readonly draft: Json } | { readonly refusal: string };

/** A refusal can be repaired by asking again. A rejection cannot. */
export async function answer(
  target: Target,
  generate: Generate,
  request: GenerateRequest,
): Promise<Answer> {
  let content: unknown;
  try {
    content = await generate(defined(request));
  } catch (error) {
    if (error instanceof AnnalsError && error.code === "model_reply_invalid")
      return { refusal: error.message };
    throw error;
  }
  try {
    return { draft: draftOf(target, content) };
  } catch (error) {
    return { refusal: messageOf(error) };
  }
}
