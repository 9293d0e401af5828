/** A memory provider as the Harness sees it: whatever that could not parse is an error here. */
import type * as Port from "../../domain/ports/memory-runtime.ts";
import { type Fields, isObject, StrictHost, type StrictLaunch } from "../strict-host.ts";

const malformed = (problem: string) =>
  Object.assign(new Error(problem), { code: "malformed_memory_runtime_response" });

function expectTypes(what: string, value: unknown, type: string, fields: readonly string[]): void {
  const wrong = fields.find((field) => !isObject(value) || typeof value[field] !== type);
  if (wrong !== undefined) throw malformed(`The ${what} has no ${type} ${wrong}.`);
}

/** The Harness knows nothing of Annals's own fields. */
const plain = <T extends object>(request: T): T => ({
  ...request,
  annals_revision: undefined,
  annals_operation: undefined,
});

/** A MemoryRuntime that is a provider's process under a `StrictHost`. `close` kills it. */
export function strictMemory(
  launch: StrictLaunch,
): Port.MemoryRuntime & { close(): Promise<void> } {
  const host = new StrictHost("memory", launch);

  async function call<Result>(
    method: string,
    payload: { request: object; state?: object },
    echoed: readonly string[],
  ): Promise<Result> {
    const result = await host.request(method, { ...payload, request: plain(payload.request) });
    expectTypes("result", result, "boolean", ["ok"]);
    if (method === "count") expectTypes("result", result, "number", ["count"]);
    const fields = result as Fields;
    for (const field of ["package", "package_version", ...echoed]) {
      if (fields[field] !== (payload.request as Fields)[field])
        throw malformed(`The result of ${method} does not repeat the request's ${field}.`);
    }
    if (fields.ok) return result as Result;
    expectTypes("error", fields.error, "string", ["code", "message"]);
    const { code, message } = fields.error as { code: string; message: string };
    throw Object.assign(new Error(message), { code });
  }

  return {
    async initialize(spaces) {
      const routed = { runtime: host.registryId, source: "agent_binding", state: "available" };
      const result = await host.initialize({
        spaces: spaces.map((space) => ({ ...space, ...routed })),
      });
      const capabilities = isObject(result.capabilities) ? result.capabilities : undefined;
      const attested = result.packages ?? result.attestations ?? capabilities?.packages ?? [];
      const descriptor = capabilities?.descriptor ?? capabilities ?? result.descriptor ?? result;
      return {
        descriptor: descriptor as Port.MemoryDescriptor,
        packages: (attested as (Port.Attestation & { name?: string })[]).map((entry) => ({
          ...entry,
          package: entry.package ?? entry.name,
        })),
      };
    },
    read: (request) => call("read", { request }, ["space", "mode"]),
    write: (request) => call("write", { request }, ["space", "operation"]),
    count: (request) => call("count", { request }, ["space"]),
    async loadOperationState(request) {
      const { state } = await call<Fields>("load_operation_state", { request }, ["operation"]);
      if (!state) return { state: null };
      expectTypes("state", state, "string", ["scope_json", "scope_hash"]);
      const { scope_json: scope, scope_hash: _hash, ...rest } = state as Record<string, string>;
      const sent = { updated_at: request.now, ...rest, scope: JSON.parse(scope!) as unknown };
      return { state: sent as Port.OperationState };
    },
    async storeOperationState(request, state) {
      await call("store_operation_state", { request, state }, ["operation"]);
    },
    commitLifecycle: (request) => call("commit_lifecycle", { request }, ["operation"]),
    close: () => host.close(),
  };
}
