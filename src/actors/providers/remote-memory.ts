import type * as Port from "../../domain/ports/memory-runtime.ts";
import type { ProcessLaunch, StartProcess } from "../../domain/ports/process.ts";
import { instantOf, timestampOf } from "../../domain/records/encodings.ts";
import { memoryCapabilitiesIn } from "../../domain/wire/capabilities.ts";
import * as Requests from "../../domain/wire/memory-requests.ts";
import * as Results from "../../domain/wire/memory-results.ts";
import { stateFromHost, stateIn } from "../../domain/wire/operation-state.ts";
import { checkEcho } from "../../domain/wire/shapes.ts";
import { judged, toSend } from "./answers.ts";
import { type Closable, routedTo } from "./remote.ts";
import { Supervisor } from "./supervisor.ts";

const respelled = <Request extends { now: string }>(request: Request): Request => ({
  ...request,
  now: timestampOf(instantOf(request.now)),
});

export function remoteMemory(
  launch: ProcessLaunch,
  start: StartProcess,
): Port.MemoryRuntime & Closable {
  const provider = new Supervisor("memory", launch, start, memoryCapabilitiesIn);

  /** `echoed` names the request's fields that the result must repeat, besides its package. */
  async function call<Request extends Port.PackageId & { now: string }, Result>(
    method: string,
    payload: { request: Request; state?: object },
    echoed: readonly (keyof Request)[],
    resultIn: (result: unknown, request: Request) => Result,
  ): Promise<Result> {
    const { request } = payload;
    const result = await provider.request(method, { ...payload, request: respelled(request) });
    return judged(provider, () => {
      const echo = Object.fromEntries(echoed.map((field) => [field, request[field]]));
      checkEcho("result", result, { ok: true, ...Results.packageIn(request), ...echo });
      return resultIn(result, request);
    });
  }

  return {
    async initialize(bound) {
      const spaces = toSend(Requests.spacesIn, bound);
      return provider.open({ spaces: spaces.map((space) => ({ ...space, ...routedTo(launch) })) });
    },
    async read(given) {
      const request = toSend(Requests.readRequestIn, given);
      return call("read", { request }, ["space", "mode"], Results.readResultIn);
    },
    async write(given) {
      const request = toSend(Requests.writeRequestIn, given);
      return call("write", { request }, ["space", "operation"], Results.writeResultIn);
    },
    async count(given) {
      const request = toSend(Requests.countRequestIn, given);
      return call("count", { request }, ["space"], Results.countResultIn);
    },
    async loadOperationState(given) {
      const request = toSend(Requests.operationRequestIn, given);
      return call("load_operation_state", { request }, ["operation"], Results.loadedStateIn);
    },
    async storeOperationState(given, givenState) {
      const request = toSend(Requests.operationRequestIn, given);
      const state = stateFromHost(toSend((value) => stateIn(value, request.now), givenState));
      await call("store_operation_state", { request, state }, ["operation"], () => undefined);
    },
    async commitLifecycle(given) {
      const commit = toSend(Requests.lifecycleCommitIn, given);
      const request = {
        ...commit,
        output_writes: commit.output_writes.map(respelled),
        source_mutations: commit.source_mutations.map(respelled),
        operation_state: stateFromHost(commit.operation_state),
      };
      return call("commit_lifecycle", { request }, ["operation"], Results.lifecycleResultIn);
    },
    close: () => provider.close(),
  };
}
