import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Fiber from "effect/Fiber";
import * as Stream from "effect/Stream";
import { expect, it, vi } from "vitest";
import { Annals, AnnalsError } from "../../src/effect.ts";
import { memoryStore } from "../../src/index.ts";
import { ANA, eventually } from "./support.ts";

const run = async (program, store = memoryStore()) =>
  Effect.gen(function* () {
    const annals = yield* Annals;
    return yield* program(annals, annals.scope(ANA));
  }).pipe(Effect.provide(Annals.layer({ store, embedder: false })), Effect.runPromise);

const until = (check) => Effect.promise(() => eventually(check));

it("opens with its layer, runs nothing until asked, and closes with it", async () => {
  const store = memoryStore();
  const close = vi.spyOn(store, "close");
  const { hits } = await run(function* (annals, ana) {
    void ana.remember("Never sails");
    yield* ana.remember("Sails");
    yield* annals.idle();
    expect(close).not.toHaveBeenCalled();
    return yield* ana.recall("sails");
  }, store);
  expect(hits.map(({ text }) => text)).toEqual(["Sails"]);
  expect(close).toHaveBeenCalledOnce();
});

it("fails with an AnnalsError that can be caught by its tag", async () => {
  const codeOf = Effect.catchTag("AnnalsError", ({ code }) => Effect.succeed(code));
  const codes = await run(function* (annals, ana) {
    const failing = [
      ana.correct("nothing", "Sails"),
      annals.scope({}).list(),
      Stream.runDrain(ana.export({ format: "scroll" })),
      Effect.provide(Effect.void, Annals.layer({ store: "nosuch://store" })),
    ];
    return yield* Effect.all(failing.map((effect) => codeOf(effect)));
  });
  expect(codes).toEqual(["not_found", "invalid_input", "invalid_input", "invalid_input"]);
});

it("streams an export", async () => {
  const chunks = await run(function* (_, ana) {
    yield* ana.remember("Sails");
    return yield* Stream.runCollect(ana.export({ format: "markdown" }));
  });
  expect(await new Blob(chunks).text()).toContain("Sails");
});

it("streams events, and unsubscribes when the stream ends", async () => {
  const [store, stop] = [memoryStore(), vi.fn()];
  const watch = vi.spyOn(store.log, "watch").mockReturnValue(stop);
  const events = await run(function* (annals, ana) {
    const fiber = yield* Effect.forkChild(Stream.runCollect(Stream.take(annals.events, 2)));
    yield* until(() => expect(watch).toHaveBeenCalled());
    yield* ana.remember("Sails");
    const taken = yield* Fiber.join(fiber);
    expect(stop).toHaveBeenCalledOnce();
    return taken;
  }, store);
  expect(events.map(({ type }) => type)).toEqual(["scope.named", "memory.saved"]);
});

it("fails the stream of events if it cannot subscribe", async () => {
  const store = memoryStore();
  store.log.watch = () => {
    throw new AnnalsError("store_unavailable", "Down.");
  };
  const error = await run(function* (annals) {
    return yield* Effect.flip(Stream.runDrain(annals.events).pipe(Effect.timeout("10 seconds")));
  }, store);
  expect(error.code).toBe("store_unavailable");
});

it("cancels an import when its fiber is interrupted", async () => {
  const [pull, cancel] = [vi.fn(() => new Promise(() => {})), vi.fn()];
  const exit = await run(function* (_, ana) {
    const source = new ReadableStream({ pull, cancel }, { highWaterMark: 0 });
    const fiber = yield* Effect.forkChild(ana.import([source]));
    yield* until(() => expect(pull).toHaveBeenCalled());
    yield* Fiber.interrupt(fiber);
    yield* until(() => expect(cancel).toHaveBeenCalled());
    return yield* Fiber.await(fiber);
  });
  expect(Exit.hasInterrupts(exit)).toBe(true);
});
