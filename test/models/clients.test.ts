import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { inspect } from "node:util";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { anthropic, openAiCompatible } from "../../src/models.ts";

const KEY = "made-up-key";
const schema = { type: "object", properties: {}, required: [], additionalProperties: false };
const request = {
  system: "Be brief.",
  prompt: "I ski",
  schema,
  signal: new AbortController().signal,
};

/** A local server. `script` gives the answer to each body, or nothing to leave it hanging. */
async function serve(script) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    requests.push({ url: incoming.url, headers: incoming.headers, body });
    const answer = script(body);
    if (!answer) return;
    response.writeHead(answer.status ?? 200, {
      "content-type": "application/json",
      ...answer.headers,
    });
    response.end(JSON.stringify(answer.body ?? {}));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  return { baseUrl: `http://127.0.0.1:${server.address().port}`, requests, close };
}

const failureOf = (model) => model.generate(request).catch((error) => error);

const completion = (content, finish_reason = "stop") => ({
  body: { choices: [{ message: { role: "assistant", content }, finish_reason }] },
});
const message = (text, stop_reason = "end_turn") => ({
  body: { type: "message", role: "assistant", content: [{ type: "text", text }], stop_reason },
});

afterEach(() => vi.unstubAllEnvs());

describe.each([
  {
    vendor: "openai",
    connect: openAiCompatible,
    reply: completion,
    cutOff: "length",
    path: "/chat/completions",
    schemaIn: (body) => body.response_format?.json_schema?.schema,
  },
  {
    vendor: "anthropic",
    connect: anthropic,
    reply: message,
    cutOff: "max_tokens",
    path: "/v1/messages",
    schemaIn: (body) => body.output_config?.format.schema,
  },
])("$vendor", ({ vendor, connect, reply, cutOff, path, schemaIn }) => {
  it("asks for structured output, with the key that it was given", async () => {
    const { baseUrl, requests } = await serve(() => reply("{}"));
    const model = connect({ baseUrl, model: "m", apiKey: KEY });
    expect(model.id).toBe(`${vendor}:m`);
    expect(await model.generate(request)).toBe("{}");

    const [{ url, headers, body }] = requests;
    expect([url, body.model, schemaIn(body)]).toEqual([path, "m", schema]);
    expect(body.messages.at(-1)).toEqual({ role: "user", content: "I ski" });
    expect(headers.authorization ?? headers["x-api-key"]).toContain(KEY);
  });

  it("sends a custom server nothing from the environment or about the machine", async () => {
    for (const name of ["API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"]) {
      vi.stubEnv(`${vendor.toUpperCase()}_${name}`, "ambient");
    }
    vi.stubEnv(`${vendor.toUpperCase()}_CUSTOM_HEADERS`, "X-Team: ambient");
    const { baseUrl, requests } = await serve(() => reply("{}"));
    expect(await connect({ baseUrl, model: "m" }).generate(request)).toBe("{}");
    expect(JSON.stringify(requests)).not.toMatch(/ambient|authorization|api-key|stainless/i);
  });

  it("falls back to a schema in the prompt, and remembers to", async () => {
    const { baseUrl, requests } = await serve((body) =>
      (body.response_format ?? body.output_config) ? { status: 400 } : reply("{}"),
    );
    const model = connect({ baseUrl, model: "m" });
    expect(await model.generate(request)).toBe("{}");
    expect(JSON.stringify(requests.at(-1).body)).toContain("additionalProperties");

    requests.length = 0;
    await model.generate(request);
    expect(requests).toHaveLength(1);
  });

  it("keeps structured output after a request that is refused however it is put", async () => {
    let isRefusing = true;
    const { baseUrl, requests } = await serve(() => (isRefusing ? { status: 400 } : reply("{}")));
    const model = connect({ baseUrl, model: "m" });
    expect((await failureOf(model)).code).toBe("model_unavailable");
    isRefusing = false;
    await model.generate(request);
    expect(schemaIn(requests.at(-1).body)).toEqual(schema);
  });

  it.each([
    [401, /API key/],
    [404, /has the model "m"/],
    [429, /rate limit/],
    [503, /overloaded/],
  ])("explains a %i after one try, without the key or the text", async (status, advice) => {
    const error = { type: "some_error", message: `No: ${KEY}, I ski` };
    const { baseUrl, requests } = await serve(() => ({ status, body: { error } }));
    const failure = await failureOf(connect({ baseUrl, model: "m", apiKey: KEY }));
    expect(failure).toMatchObject({ code: "model_unavailable", details: { status } });
    expect(failure.message).toMatch(advice);
    expect(failure.message).toContain("some_error");
    expect(inspect(failure)).not.toMatch(new RegExp(`${KEY}|I ski`));
    expect(requests).toHaveLength(1);
  });

  it("logs in with a password in the address, and never shows it", async () => {
    const { baseUrl, requests } = await serve(() => ({ status: 403 }));
    const model = connect({ baseUrl: baseUrl.replace("//", "//ana:open%20sesame@"), model: "m" });
    expect(inspect(await failureOf(model))).not.toContain("sesame");
    expect(requests[0].headers.authorization).toBe(`Basic ${btoa("ana:open sesame")}`);
  });

  it("names a server that is down", async () => {
    const { baseUrl, close } = await serve(() => undefined);
    await close();
    const failure = await failureOf(connect({ baseUrl, model: "m" }));
    expect(failure.code).toBe("model_unavailable");
    expect(failure.message).toContain(`${baseUrl} gave no readable answer (ECONNREFUSED)`);
  });

  it("does not follow a redirect", async () => {
    const elsewhere = await serve(() => reply("{}"));
    const { baseUrl } = await serve(() => ({
      status: 307,
      headers: { location: elsewhere.baseUrl },
    }));
    expect((await failureOf(connect({ baseUrl, model: "m" }))).message).toMatch(/Redirects/);
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    ["model_unavailable", { body: { hello: "world" } }],
    ["model_reply_invalid", reply("{}", cutOff)],
  ])("rejects an unusable answer as %s", async (code, answer) => {
    const { baseUrl } = await serve(() => answer);
    expect((await failureOf(connect({ baseUrl, model: "m" }))).code).toBe(code);
  });

  it("stops when it is told to", async () => {
    const [controller, reason] = [new AbortController(), new Error("Too late")];
    const { baseUrl } = await serve(() => controller.abort(reason));
    const reading = connect({ baseUrl, model: "m" }).generate({
      ...request,
      signal: controller.signal,
    });
    await expect(reading).rejects.toBe(reason);
  });

  it.each([
    { model: "" },
    { model: "m", baseURL: "http://localhost" },
    { model: "m", baseUrl: "" },
    { model: "m", baseUrl: "localhost:11434" },
    { model: "m", apiKey: "two\nlines" },
  ])("refuses the options %j", (options) => {
    expect(() => connect(options)).toThrow(expect.objectContaining({ code: "invalid_input" }));
  });
});

it("keeps structured output for a model that only refuses a temperature", async () => {
  const { baseUrl, requests } = await serve((body) =>
    "temperature" in body ? { status: 400 } : completion("{}"),
  );
  await openAiCompatible({ baseUrl, model: "m" }).generate(request);
  expect(requests.at(-1).body.response_format.json_schema.strict).toBe(true);
});
