import type { MemoryRuntime } from "../../domain/ports/memory-runtime.ts";
import * as Requests from "../../domain/wire/memory-requests.ts";
import { stateFromProvider, stateIn } from "../../domain/wire/operation-state.ts";
import { echoOf, type MayClose, type Method, serve, type ServeOptions } from "./serve.ts";

/** `empty` holds the fields without which a host cannot parse a failure. */
const method = (echoed: readonly string[], empty: object, answer: Method["answer"]): Method => ({
  echo: (payload) => ({ ...echoOf(payload, ["package", "package_version", ...echoed]), ...empty }),
  answer,
});

/**
 * Serves a MemoryRuntime until its host goes. A write must be durable when it resolves. To refuse a
 * request, throw an error with a `code`, such as `not_found`.
 *
 * @example
 * await serveMemory(new MyRuntime());
 */
export function serveMemory(
  runtime: MemoryRuntime & MayClose,
  options: ServeOptions = {},
): Promise<void> {
  const methods = {
    read: method(["space", "mode"], { records: [] }, async ({ request }) => {
      const result = await runtime.read(Requests.readRequestIn(request));
      return { ...result, count: result.records.length };
    }),
    write: method(["space", "operation"], {}, ({ request }) =>
      runtime.write(Requests.writeRequestIn(request)),
    ),
    count: method(["space"], { count: 0 }, ({ request }) =>
      runtime.count(Requests.countRequestIn(request)),
    ),
    load_operation_state: method(["operation"], {}, async ({ request }) => {
      const loaded = await runtime.loadOperationState(Requests.operationRequestIn(request));
      return { ...loaded, state: loaded.state ? stateFromProvider(loaded.state) : null };
    }),
    store_operation_state: method(["operation"], {}, async (payload) => {
      const request = Requests.operationRequestIn(payload.request);
      await runtime.storeOperationState(request, stateIn(payload.state, request.now));
    }),
    commit_lifecycle: method(
      ["operation"],
      { output_record_ids: [], source_record_ids: [] },
      ({ request }) => runtime.commitLifecycle(Requests.lifecycleCommitIn(request)),
    ),
  };

  return serve(
    {
      service: "memory",
      async initialize({ spaces }) {
        const { descriptor, packages } = await runtime.initialize(Requests.spacesIn(spaces));
        // Older hosts look for the descriptor's fields in `capabilities` itself.
        return { capabilities: { ...descriptor, descriptor, packages }, packages };
      },
      methods,
      close: () => runtime.close?.(),
    },
    options,
  );
}
