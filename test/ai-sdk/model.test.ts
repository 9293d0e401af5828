import { inspect } from "node:util";
import { APICallError } from "@ai-sdk/provider";
import { wrapLanguageModel } from "ai";
import { describe, expect, it } from "vitest";
import { asModel } from "../../src/adapters/models/ai-sdk.ts";
import { memoryMiddleware } from "../../src/hosts/ai-sdk/index.ts";
import { openAnnals } from "../../src/index.ts";
import { engine, scriptedModel, SDKS, text } from "./support.ts";

const request = {
  system: "Be brief.",
  prompt: "I ski",
  schema: { type: "object", title: "Skiing" },
  signal: new AbortController().signal,
};

const refusal = (statusCode: number) =>
  new APICallError({ message: "Bad key sk-made-up", url: "", requestBodyValues: {}, statusCode });

describe("an AI SDK model as the model option", () => {
  it.each(SDKS)("learns with a model for ai $major, on the record", async ({ spec }) => {
    const facts = [{ quote: "Ich fahre Ski", text: "Ich fahre Ski.", kind: "fact" }];
    const model = scriptedModel(spec, () => [
      { type: "reasoning", text: "{}" },
      text(JSON.stringify({ facts, forget: [] })),
    ]);
    const ana = (await engine({ model, judge: false, summariser: false })).scope({ user: "ana" });
    const messages = [{ role: "user", content: "Ich fahre Ski." }] as const;
    const { messageIds } = await ana.observe({ conversation: "c1", messages });

    expect((await ana.outcome(messageIds)).saved).toMatchObject([
      { text: "Ich fahre Ski.", extractor: "model/ai-sdk:local/scripted" },
    ]);
    expect(model.calls[0].responseFormat).toMatchObject({
      type: "json",
      schema: { type: "object" },
    });
    expect((await ana.egress()).items).toMatchObject([
      { purpose: "distil", destination: "ai-sdk:local/scripted" },
    ]);
  });

  it("does without structured output once that is refused", async () => {
    const inner = scriptedModel("v3", ({ responseFormat }) => {
      if (responseFormat.type === "json") throw refusal(400);
      return "{}";
    });
    const model = asModel(inner);
    expect([await model.generate(request), await model.generate(request)]).toEqual(["{}", "{}"]);
    expect(inner.calls.map((call) => call.responseFormat.type)).toEqual(["json", "text", "text"]);
    expect(inner.calls[2].prompt[0].content).toContain("Skiing");
  });

  it("names a failure by its status, and never quotes the server", async () => {
    const model = scriptedModel("v3", () => {
      throw refusal(401);
    });
    const error = await asModel(model)
      .generate(request)
      .catch((failure) => failure);
    expect(error).toMatchObject({ code: "model_unavailable", details: { status: 401 } });
    expect(inspect(error)).not.toContain("sk-made-up");
  });

  it.each([
    ["v2", "length"],
    ["v3", "content-filter"],
  ])("refuses a %s reply that ended with %s", async (spec, reason) => {
    const model = asModel(scriptedModel(spec, () => "{}", reason));
    await expect(model.generate(request)).rejects.toMatchObject({ code: "model_reply_invalid" });
  });

  it("is not observed when it is wrapped in the middleware", async () => {
    const annals = await engine();
    const middleware = memoryMiddleware(annals, { scope: { user: "ana" }, conversation: "c1" });
    const model = wrapLanguageModel({ model: scriptedModel("v3", () => "{}"), middleware });
    expect(await asModel(model).generate(request)).toBe("{}");
    expect((await annals.scopes()).items).toEqual([]);
  });

  it("refuses a model's name, a model for ai 4, and an image model", async () => {
    const image = { ...scriptedModel("v3", () => ""), doStream: undefined };
    for (const model of ["openai/gpt-5", scriptedModel("v1", () => ""), image]) {
      await expect(openAnnals({ store: ":memory:", model })).rejects.toThrow(
        /AI SDK language model/,
      );
    }
  });
});
