import { describe, expect, it, vi } from "vitest";
import { z } from "zod";
import { memoryMiddleware } from "../../src/hosts/ai-sdk/index.ts";
import { memoryStore } from "../../src/index.ts";
import { engine, scriptedModel, SDKS, text } from "./support.ts";

const ANA = { user: "ana" };
const user = (content: unknown) => ({ role: "user", content });
const assistant = (content: unknown) => ({ role: "assistant", content });
const contextIn = ({ prompt }) => prompt.findLast(({ role }) => role === "user").content[0].text;

async function chat({ ai, spec }, script, options = {}, engineOptions = {}) {
  const annals = await engine(engineOptions);
  const ana = annals.scope(ANA);
  const errors: string[] = [];
  const inner = scriptedModel(spec, script);
  const middleware = memoryMiddleware(annals, {
    scope: ANA,
    conversation: "c1",
    onError: ({ code, message }) => errors.push(`${code}: ${message}`),
    ...options,
  });
  const model = ai.wrapLanguageModel({ model: inner, middleware });
  const stored = async (scope = ana, id = "c1") =>
    (await scope.conversation(id))?.messages.map(({ role, content }) => `${role}: ${content}`) ??
    [];
  return { annals, ana, errors, model, calls: inner.calls, stored };
}

describe.each(SDKS)("with ai $major", (sdk) => {
  const { ai } = sdk;
  const WAYS = {
    generateText: (call) => ai.generateText(call),
    async streamText(call) {
      let failure: unknown;
      const result = ai.streamText({ ...call, onError: ({ error }) => void (failure = error) });
      await result.consumeStream();
      if (failure) throw failure;
      return { text: await result.text };
    },
  };

  describe.each(Object.entries(WAYS))("%s", (_, send) => {
    it("gives context as the user's data, records that, and keeps only the exchange", async () => {
      const { ana, model, calls, stored, errors } = await chat(sdk, () => "Try Fløyen.");
      const { id } = await ana.remember("I live in Bergen.");
      const said = "I am left-handed. Where do I live?";
      const messages = [user(said)];
      expect((await send({ model, system: "Be brief.", messages })).text).toBe("Try Fløyen.");

      expect(calls[0].prompt).toMatchObject([
        { role: "system", content: "Be brief." },
        user([text(expect.stringMatching(/^<memory>.*Bergen/s)), text(said)]),
      ]);
      expect(await stored()).toEqual([`user: ${said}`, "assistant: Try Fløyen."]);
      expect((await ana.egress()).items).toMatchObject([
        { purpose: "context", destination: "ai-sdk:local/scripted", memories: [id] },
      ]);
      await ana.idle();
      expect((await ana.list()).items.map((memory) => memory.text)).toEqual([
        "I am left-handed.",
        "I live in Bergen.",
      ]);
      expect(errors).toEqual([]);
    });

    it("keeps the words of a turn with tool calls, files and reasoning once", async () => {
      const look = (n: number) => ({
        type: "tool-call",
        toolCallId: `t${n}`,
        toolName: "look",
        input: "{}",
      });
      const steps = [
        [look(0)],
        [{ type: "reasoning", text: "Hmm." }, text("Let me look."), look(1)],
        [text("It is "), text("sunny.")],
        "Bye.",
      ];
      const { ana, model, calls, stored } = await chat(sdk, (_call, n) => steps[n]);
      await ana.remember("I hate wet weather.");
      const picture = { type: "file", data: new Uint8Array([1]), mediaType: "image/png" };
      const page = { ...text("I am a web page."), providerOptions: { annals: { observe: false } } };
      const question = user([text("Hi."), picture, page, text("Weather?")]);
      const tools = { look: ai.tool({ inputSchema: z.object({}), execute: () => "I am a tool." }) };
      const reply = await send({ model, messages: [question], tools, stopWhen: ai.stepCountIs(5) });
      expect(calls.map((call) => JSON.stringify(call.prompt).split("<memory>").length - 1)).toEqual(
        [1, 1, 1],
      );

      await send({ model, messages: [question, assistant(reply.text), user("Thanks.")] });
      expect(await stored()).toEqual([
        "user: Hi.\n\nWeather?",
        "assistant: Let me look.",
        "assistant: It is sunny.",
        "user: Thanks.",
        "assistant: Bye.",
      ]);
    });

    it("passes the model's failure on, and keeps the question once through a retry", async () => {
      const { model, stored } = await chat(sdk, (_call, n) => {
        if (n === 0) throw new Error("Overloaded");
        return "Hello.";
      });
      await expect(send({ model, prompt: "Hi" })).rejects.toThrow("Overloaded");
      expect(await stored()).toEqual(["user: Hi"]);
      await send({ model, prompt: "Hi" });
      expect(await stored()).toEqual(["user: Hi", "assistant: Hello."]);
    });

    it("goes on when memory fails, and tells the host", async () => {
      const { annals, model, errors } = await chat(sdk, () => "Hello.");
      await annals.close();
      expect((await send({ model, prompt: "Hi" })).text).toBe("Hello.");
      expect(new Set(errors)).toEqual(new Set([expect.stringMatching(/^closed: /)]));
    });

    it("takes the scope and conversation from each call, and hides them from the provider", async () => {
      const { annals, ana, model, calls, stored } = await chat(sdk, () => "Noted.");
      await ana.remember("I like tea.");
      await Promise.all(
        ["bo", "cy"].map((name) => {
          const own = { scope: { user: name }, conversation: name };
          return send({
            model,
            prompt: `Tea, ${name}?`,
            providerOptions: { annals: own, local: {} },
          });
        }),
      );
      expect(JSON.stringify(calls)).not.toMatch(/I like tea|annals/);
      expect(calls[0].providerOptions).toEqual({ local: {} });
      expect(await stored(annals.scope({ user: "bo" }), "bo")).toEqual([
        "user: Tea, bo?",
        "assistant: Noted.",
      ]);
      expect((await ana.conversations()).items).toEqual([]);
    });
  });

  it.each([{ type: "error", error: "Overloaded" }, { type: "break" }, { type: "stall" }])(
    "keeps the question and no half of a reply, when a stream meets $type",
    async (fault) => {
      const { model, stored, errors } = await chat(sdk, () => [text("It is"), fault]);
      const stop = new AbortController();
      let shown = "";
      await ai
        .streamText({
          model,
          prompt: "Weather?",
          abortSignal: stop.signal,
          onError: () => {},
          onChunk({ chunk }) {
            if (chunk.type === "text-delta") shown += chunk.text;
            if (shown === "It is" && fault.type === "stall") stop.abort();
          },
        })
        .consumeStream();
      expect([await stored(), errors]).toEqual([["user: Weather?"], []]);
    },
  );
});

describe("the middleware", () => {
  const sdk = SDKS[1];
  const { generateText } = sdk.ai;

  it("learns nothing from 50 turns that repeat what it injected, and stores none twice", async () => {
    const echo = (call) => `${contextIn(call)}I live in Bergen, you said.`;
    const { ana, model, stored } = await chat(sdk, echo);
    const memory = await ana.remember("I live in Bergen.");
    const messages = [];
    for (let turn = 0; turn < 50; turn++) {
      messages.push(user("Where do I live?"));
      const { text: reply } = await generateText({ model, messages });
      expect(reply).toContain('"I live in Bergen."');
      messages.push(assistant(reply));
    }
    await ana.idle();
    expect((await ana.list({ status: "all" })).items).toEqual([memory]);
    const turn = ["user: Where do I live?", "assistant: I live in Bergen, you said."];
    expect(await stored()).toEqual(Array.from({ length: 50 }, () => turn).flat());
  });

  it("gives the profile to a turn with no words", async () => {
    const { ana, model, calls } = await chat(sdk, () => "A cake.");
    await ana.remember("I am allergic to peanuts.");
    await ana.idle();
    const picture = { type: "file", data: new Uint8Array([1]), mediaType: "image/png" };
    await generateText({ model, messages: [user([picture])] });
    expect(contextIn(calls[0])).toContain("peanuts");
  });

  it.each([
    [{ observe: false }, true, 0, undefined],
    [{ recall: false }, false, 2, undefined],
    [{ conversation: undefined }, true, 0, /No conversation was given/],
    [{ scope: undefined }, false, 0, /No scope was given/],
    [{ scope: { user: undefined } }, false, 0, /^invalid_input/],
    [{ observ: false }, false, 0, /Unknown option "observ"/],
    [{ observe: "no" }, false, 0, /observe must be true or false/],
  ])("heeds or refuses %o", async (own, isRecalled, kept, error) => {
    const { ana, model, calls, stored, errors } = await chat(sdk, () => "Yes.");
    await ana.remember("I like tea.");
    await generateText({ model, prompt: "Tea?", providerOptions: { annals: own } });
    expect(contextIn(calls[0]).includes("I like tea")).toBe(isRecalled);
    expect(await stored()).toHaveLength(kept);
    expect(errors[0]).toEqual(error && expect.stringMatching(error));
  });

  it("keeps its own privacy flag when a call leaves that undefined", async () => {
    const { model, stored } = await chat(sdk, () => "Yes.", { observe: false });
    await generateText({
      model,
      prompt: "Tea?",
      providerOptions: { annals: { observe: undefined } },
    });
    expect(await stored()).toEqual([]);
  });

  it("does not bring back what was forgotten, though the transcript still holds it", async () => {
    const { ana, model, calls } = await chat(sdk, () => "Noted.");
    const messages = [];
    for (const said of [
      "I am allergic to peanuts.",
      "Forget that I am allergic to peanuts.",
      "Hm.",
    ]) {
      messages.push(user(said));
      messages.push(assistant((await generateText({ model, messages })).text));
      await ana.idle();
    }
    expect(contextIn(calls[1])).toMatch(/^<memory>.*peanuts/s);
    const providerOptions = { annals: { conversation: "c2" } };
    await generateText({ model, prompt: "Peanuts?", providerOptions });
    expect(contextIn(calls[3])).toBe("Peanuts?");
    expect((await ana.list({ status: "all" })).items).toEqual([]);
  });

  it.each([{ observe: "false" }, { learn: false }, { observ: false }, false, null])(
    "leaves out and reports what is marked %o",
    async (annals) => {
      const { model, stored, errors } = await chat(sdk, () => "Yes.");
      const providerOptions = { annals };
      const prompt = [
        { ...user([text("I have diabetes.")]), providerOptions },
        user([{ ...text("I have asthma."), providerOptions }, text("Tea?")]),
      ];
      await model.doGenerate({ prompt });
      expect(await stored()).toEqual(["user: Tea?", "assistant: Yes."]);
      expect(errors).toEqual([expect.stringMatching(/^invalid_input: .*prompt\[0, 1\]/)]);
    },
  );

  it("keeps a marked turn and its reply off the record when they are resent", async () => {
    const { model, stored } = await chat(sdk, () => "Noted.");
    const providerOptions = { annals: { observe: false } };
    const secret = { ...user("I have diabetes."), providerOptions };
    await generateText({ model, messages: [secret], providerOptions });
    const reply = { ...assistant("Noted."), providerOptions };
    await generateText({ model, messages: [secret, reply, user("Thanks.")] });
    expect(await stored()).toEqual(["user: Thanks.", "assistant: Noted."]);
  });

  it("learns nothing later from a turn that was stored with learn: false", async () => {
    const { ana, model } = await chat(sdk, () => "Noted.");
    const messages = [user("I am allergic to peanuts.")];
    await generateText({ model, messages, providerOptions: { annals: { learn: false } } });
    await generateText({ model, messages: [...messages, assistant("Noted."), user("Thanks.")] });
    await ana.idle();
    expect((await ana.list()).items).toEqual([]);
  });

  it("leaves out a question or a reply that is too large, and keeps the rest", async () => {
    const big = "é".repeat(60);
    const replies = ["Long.", big, "Bye."];
    const limits = { messageBytes: 100 };
    const { model, stored, errors } = await chat(sdk, (_call, n) => replies[n], {}, { limits });
    const messages = [];
    for (const said of [big, "I ski.", "Thanks."]) {
      messages.push(user(said));
      messages.push(assistant((await generateText({ model, messages })).text));
    }
    expect(await stored()).toEqual([
      "assistant: Long.",
      "user: I ski.",
      "user: Thanks.",
      "assistant: Bye.",
    ]);
    expect(errors).toEqual(Array(3).fill(expect.stringMatching(/^too_large: .*left out/)));
  });

  it.each([
    [user("I am planning a long trip to Japan")],
    [user("hi")],
    [assistant("How can I help?")],
  ])("keeps %o once when it is pinned before each newest question", async (opening) => {
    const { model, stored } = await chat(sdk, (_call, n) => `Reply ${n}`);
    const said = [`${opening.role}: ${String(opening.content)}`];
    const questions = ["What should I pack for it please?", "yes", "And where?", "ok", "yes"];
    for (const [n, question] of questions.entries()) {
      await generateText({ model, messages: [opening, user(question)] });
      said.push(`user: ${question}`, `assistant: Reply ${n}`);
    }
    expect(await stored()).toEqual(said);
  });

  it.each([[["It is blue."]], [["It is", " blue."]]])(
    "joins a prefill to its reply, which is then known as %o",
    async (resent) => {
      const { model, stored } = await chat(sdk, (_call, n) => [" blue.", "Bye."][n]);
      await generateText({ model, messages: [user("Sky?"), assistant("It is")] });
      await generateText({ model, messages: [user("Sky?"), ...resent.map(assistant), user("Ok")] });
      expect(await stored()).toEqual([
        "user: Sky?",
        "assistant: It is blue.",
        "user: Ok",
        "assistant: Bye.",
      ]);
    },
  );

  describe.each([
    ["corrected", (ana, id) => ana.correct(id, "I am allergic to sesame.")],
    ["updated", (ana, id) => ana.correct(id, "I am allergic to sesame.", { as: "update" })],
    ["forgotten", (ana, id) => ana.forget(id)],
  ])("once a memory is %s", (_, change) => {
    it.each([
      ["the profile", "Any snack ideas?"],
      ["a hit", "Is a snack of peanuts wise?"],
      ["its question", "I am allergic to peanuts. Any snack ideas?"],
    ])("injects no reply that repeated it from %s, and still the others", async (from, prompt) => {
      const replies = ["Since you are allergic to peanuts, snack on popcorn.", "Snack on figs."];
      const { ana, model, calls, errors } = await chat(sdk, (_call, n) => replies[n] ?? "Ok.");
      const ask = async (conversation: string, words: string) => {
        await ana.idle();
        await generateText({ model, prompt: words, providerOptions: { annals: { conversation } } });
        return contextIn(calls.at(-1));
      };
      if (from !== "its question") await ana.remember("I am allergic to peanuts.");
      await ask("c1", prompt);
      expect(await ask("c2", "Another snack?")).toContain("popcorn");
      await change(ana, (await ana.list()).items[0].id);
      const context = await ask("c3", "A snack?");
      expect(context).toContain("figs");
      expect(context).not.toContain("popcorn");
      expect(errors).toEqual([]);
    });
  });

  it("refuses bad options as it is made", async () => {
    const annals = await engine();
    for (const options of [{ lern: false }, { timeoutMs: 0 }, { onError: "log" }]) {
      expect(() => memoryMiddleware(annals, options)).toThrow(Object.keys(options)[0]);
    }
    expect(() => memoryMiddleware(annals.scope(ANA) as never)).toThrow("openAnnals");
  });

  it("goes on when the store hangs, which catches up later", async () => {
    const store = memoryStore();
    const { model, errors, stored } = await chat(sdk, () => "Hello.", { timeoutMs: 20 }, { store });
    const append = store.log.append.bind(store.log);
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    vi.spyOn(store.log, "append").mockImplementation(async (...given) => {
      await released;
      return append(...given);
    });
    expect((await generateText({ model, prompt: "Hi" })).text).toBe("Hello.");
    expect(errors).toEqual(["store_unavailable: Memory did not answer in 20 ms."]);
    release();
    await vi.waitFor(
      async () => expect(await stored()).toEqual(["user: Hi", "assistant: Hello."]),
      30_000,
    );
  });

  it("reports an embedder that is down, and survives a handler that throws", async () => {
    const embed = async (texts: string[], { purpose }) => {
      if (purpose === "query") throw new Error("Down");
      return texts.map(() => Float32Array.of(1));
    };
    const onError = ({ code }) => Promise.reject(new Error(code));
    const embedder = { id: "flaky", embed };
    const { ana, model, calls } = await chat(sdk, () => "Yes.", { onError }, { embedder });
    await ana.remember("I like tea.");
    await ana.idle();
    using warn = vi.spyOn(console, "warn").mockImplementation(() => {});
    await generateText({ model, prompt: "Tea?" });
    expect(contextIn(calls[0])).toContain("I like tea.");
    expect(warn.mock.calls).toEqual([["Annals: Error: embedder_unavailable"]]);
  });

  it("reports a reranker that is down, and still injects what it found", async () => {
    const onError = vi.fn();
    const reranker = { id: "flaky", rerank: () => Promise.reject(new Error("Down")) };
    const { ana, model, calls } = await chat(sdk, () => "Yes.", { onError }, { reranker });
    await ana.remember("I like tea.");
    await ana.remember("Tea keeps me awake.");
    await generateText({ model, prompt: "Tea?" });
    expect(contextIn(calls[0])).toContain("I like tea.");
    expect(onError.mock.calls.map(([{ code }]) => code)).toEqual(["reranker_unavailable"]);
  });
});
