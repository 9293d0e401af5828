import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished, vi } from "vitest";
import { type ModelContent, toyModel } from "./toy-model.ts";

export const MODEL = "toy/words";
export const WEIGHTS = "onnx/model_quantized.onnx";

export type Fault = (response: ServerResponse, bytes: Buffer) => void;

/** Sends the first half of a file, and then nothing. */
export const stall: Fault = (response, bytes) => {
  response.writeHead(200, { "content-length": bytes.length });
  response.write(bytes.subarray(0, bytes.length >> 1));
};

/** Serves one model on loopback, as `HF_ENDPOINT`, until the test ends. */
export async function localHub(content: ModelContent = toyModel(), model = MODEL) {
  const requests: string[] = [];
  const faults = new Map<string, Fault>();
  const server = createServer((request, response) => {
    const file = request.url!.replace(`/${model}/resolve/main/`, "");
    const bytes = content[file];
    const fault = faults.get(file);
    requests.push(file);
    if (!bytes) response.writeHead(404).end();
    else if (fault) fault(response, bytes);
    else response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  const { port } = server.address() as AddressInfo;
  const endpoint = `http://127.0.0.1:${port}`;
  const stop = () => {
    server.close();
    server.closeAllConnections();
  };
  const restart = () => once(server.listen(port, "127.0.0.1"), "listening");
  vi.stubEnv("HF_ENDPOINT", endpoint);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    stop();
  });
  return { endpoint, content, requests, faults, stop, restart };
}
