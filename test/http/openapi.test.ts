import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { openApiText } from "../../src/hosts/http/openapi/document.ts";
import { ROUTES } from "../../src/hosts/http/routes.ts";
import { fill, samples } from "./samples.ts";
import { HEARING, helping, MEMORIES, merging, wordy } from "./stateless-support.ts";
import { ANA, served } from "./support.ts";

const document = JSON.parse(openApiText());

/** With every object closed, so that a field which is sent and not described fails too. */
const closed = JSON.parse(openApiText(), (_, node) =>
  node?.type === "object" && node.properties ? { ...node, additionalProperties: false } : node,
);
const ajv = new Ajv2020({ validateFormats: false, code: { optimize: false }, inlineRefs: false });
ajv.addVocabulary(Object.keys(closed)).addSchema(closed, "api");

function faultsOf(value: unknown, ...pointer: string[]) {
  const escaped = pointer.map((part) => part.replaceAll("/", "~1"));
  const validate = ajv.getSchema(`api#/${escaped.join("/")}`)!;
  return validate(value) ? [] : validate.errors;
}

const requestFaults = (path: string, fields: object) =>
  faultsOf(
    fields,
    "paths",
    path,
    "post",
    "requestBody",
    "content",
    ...(ROUTES.get(path)?.style === "upload"
      ? ["multipart/form-data", "schema", "properties", "request"]
      : ["application/json", "schema"]),
  );

async function expectDescribed(path: string, fields: object, response: Response, text?: string) {
  const body = text ?? (await response.text());
  const type = response.headers.get("content-type")!;
  expect(response.status, `${path} ${body}`).toBe(200);
  expect(requestFaults(path, fields), path).toEqual([]);
  expect(Object.keys(document.paths[path].post.responses[200].content), path).toEqual([type]);
  if (type === "application/octet-stream") return;
  for (const line of body.trim().split("\n")) {
    const pointer = ["paths", path, "post", "responses", "200", "content", type, "schema"];
    expect(faultsOf(JSON.parse(line), ...pointer), `${path} ${line}`).toEqual([]);
    expect(JSON.parse(line)).not.toHaveProperty("error");
  }
}

it("is served with no token, and names each route with its fields", async () => {
  const { url } = await served();
  expect(await (await fetch(`${url}/openapi.json`)).json()).toEqual(document);
  expect(document.openapi).toBe("3.1.0");
  expect(Object.keys(document.paths).toSorted()).toEqual(
    [...ROUTES.keys(), "/v1/subscribe", "/v1/judge", "/v1/profile", "/v1/embed"].toSorted(),
  );
  for (const [path, { fields }] of ROUTES) {
    const { content } = document.paths[path].post.requestBody;
    const schema =
      content["application/json"]?.schema ??
      content["multipart/form-data"].schema.properties.request;
    expect(Object.keys(schema.properties ?? {}), path).toEqual(fields);
  }
});

it("describes a real request and answer of every engine route", async () => {
  const { annals, post } = await served(
    {},
    { extractor: undefined, judge: undefined, summariser: undefined },
  );
  const files = await fill(annals, ANA, "ana", "marzipan");
  for (const { path, fields, body } of samples(ANA, "ana", files))
    await expectDescribed(path, fields, await post(path, body));

  const feed = await post("/v1/subscribe", {});
  const { value } = await feed.body!.getReader().read();
  await expectDescribed("/v1/subscribe", {}, feed, new TextDecoder().decode(value));
});

it("describes those of every stateless route", async () => {
  const { post } = await helping({ embedder: wordy, summariser: merging });
  for (const [path, fields] of [
    ["/v1/judge", HEARING],
    ["/v1/profile", { memories: MEMORIES, current: [{ text: "I like tea", cites: [0] }] }],
    ["/v1/embed", { embedder: wordy.id, texts: ["tea"], purpose: "query" }],
  ] as const) {
    await expectDescribed(path, fields, await post(path, fields));
  }
});

it("rejects what the server rejects, and describes the error", async () => {
  const { post } = await served();
  const path = "/v1/scope/remember";
  const valid = { scope: ANA, text: "Likes tea" };
  for (const fields of [
    { scope: ANA },
    { ...valid, text: 7 },
    { ...valid, options: null },
    { ...valid, options: { kind: null } },
    { ...valid, options: { metadata: [] } },
    { ...valid, options: { learn: false } },
  ]) {
    const response = await post(path, fields);
    expect(response.status).toBe(400);
    expect(requestFaults(path, fields)).not.toEqual([]);
    expect(faultsOf(await response.json(), "components", "schemas", "Failure")).toEqual([]);
  }
});
