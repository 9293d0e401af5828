import { type Actor, createActor, toPromise } from "xstate";
import { AnnalsError } from "../../domain/errors.ts";
import type { ProcessLaunch, StartProcess } from "../../domain/ports/process.ts";
import { nameOf, type Provider } from "../../domain/wire/failures.ts";
import { PROTOCOL_VERSION, type Service } from "../../domain/wire/frames.ts";
import { checkHandshake, checkStillAttested, judged, resultOf } from "./answers.ts";
import { type Call, closedProvider, providerMachine } from "./machine.ts";

/** A provider's process, as promises. Nothing runs until `open`. */
export class Supervisor<Offer extends object> implements Provider {
  readonly service: Service;
  readonly registryId: string;
  readonly #launch: ProcessLaunch;
  readonly #start: StartProcess;
  readonly #offerIn: (result: unknown) => Offer;
  #run: { roleData: string; actor: Actor<typeof providerMachine>; offer?: Offer } | undefined;
  #retired: Promise<unknown> = Promise.resolve();
  #isClosed = false;

  constructor(
    service: Service,
    launch: ProcessLaunch,
    start: StartProcess,
    offerIn: (result: unknown) => Offer,
  ) {
    this.service = service;
    this.registryId = launch.registryId;
    this.#launch = launch;
    this.#start = start;
    this.#offerIn = offerIn;
  }

  /** Resolves to what the provider offers. Other role data than before takes a new process. */
  async open(roleData: object = {}): Promise<Offer> {
    if (this.#isClosed) throw closedProvider(this);
    if (this.#run?.roleData !== JSON.stringify(roleData)) this.#replace(roleData);
    const run = this.#run!;
    await this.#call(undefined);
    return run.offer!;
  }

  /** Resolves to the result, unless that says `ok: false`. */
  async request(method: string, payload: unknown, signal?: AbortSignal): Promise<unknown> {
    return resultOf(this, await this.#call({ method, payload }, signal));
  }

  /** For a provider with no role data, which the first request can start. */
  ensureStarted(): void {
    if (!this.#run && !this.#isClosed) this.#replace({});
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#retire();
    await this.#retired;
  }

  #replace(roleData: object): void {
    this.#retire();
    const { service, registryId } = this;
    const identity = { role: service, registry_id: registryId, protocol_version: PROTOCOL_VERSION };
    const accept = (result: unknown) =>
      judged(this, () => {
        checkHandshake(this, result, identity);
        const offer = this.#offerIn(result);
        if (run.offer) checkStillAttested(this, run.offer, offer);
        run.offer ??= offer;
      });
    const greeting = { ...identity, ...roleData };
    const input = { service, launch: this.#launch, start: this.#start, greeting, accept };
    const actor = createActor(providerMachine, { input });
    const run = {
      roleData: JSON.stringify(roleData),
      actor,
      offer: undefined as Offer | undefined,
    };
    this.#run = run;
    actor.start();
  }

  #retire(): void {
    if (!this.#run) return;
    this.#retired = Promise.all([this.#retired, toPromise(this.#run.actor)]);
    this.#run.actor.send({ type: "close" });
    this.#run = undefined;
  }

  async #call(request: Call["request"], signal?: AbortSignal): Promise<unknown> {
    if (this.#isClosed) throw closedProvider(this);
    const actor = this.#run?.actor;
    if (!actor)
      throw new AnnalsError(
        "invalid_input",
        `${nameOf(this)} has not started. Initialize it first.`,
      );
    let cancel = () => {};
    try {
      return await new Promise((resolve, reject) => {
        const call = { request, resolve, reject };
        // The protocol has no way to cancel, so the answer to a request in flight is dropped.
        cancel = () => {
          reject(new AnnalsError("cancelled", "The request was cancelled."));
          actor.send({ type: "withdraw", call });
        };
        if (signal?.aborted) return cancel();
        signal?.addEventListener("abort", cancel);
        actor.send({ type: "call", call });
      });
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
  }
}
