/** Runs a history against real engines and the model, and compares them after every step. */
import { memoryStore } from "../../adapters/stores/memory.ts";
import { messageOf } from "../../domain/errors.ts";
import { expectSame } from "../expectations.ts";
import type { Fault } from "../faulty-store.ts";
import { simulatedClock } from "../simulated-clock.ts";
import type { StoreFactory } from "../store-contract.ts";
import { actionFor, outcomeOf, perform } from "./actions.ts";
import { type Command, type History, type Step, type User, USERS } from "./arbitraries.ts";
import { Device, type Models } from "./device.ts";
import type { Action, ReferenceModel } from "./model.ts";

export interface RunOptions {
  /** Called once for each device. The default keeps them in memory. */
  readonly stores?: StoreFactory | undefined;
}

/** What a run went through, to show that it was not idle. */
export interface Totals {
  steps: number;
  /** Commands and restores that an injected fault made reject. */
  interrupted: number;
  races: number;
  restores: number;
  /** Memories, as they stand at the end. */
  current: number;
  retired: number;
  erased: number;
}

export const noTotals = (): Totals => ({
  steps: 0,
  interrupted: 0,
  races: 0,
  restores: 0,
  current: 0,
  retired: 0,
  erased: 0,
});

interface Backup {
  readonly bytes: Uint8Array;
  readonly models: Models;
}

const STEP_MS = 1000;
const passphrase = "a history's passphrase";

const inMemory: StoreFactory = () => {
  const store = memoryStore();
  return () => store;
};

/**
 * Rejects at the first step after which an engine and the model disagree. At the end all devices
 * exchange backups, and must agree with each other and pass an audit.
 *
 * @example
 * await runHistory([{ act: "crash", device: 0 }], { stores: myStoreFactory });
 */
export async function runHistory(history: History, options: RunOptions = {}): Promise<Totals> {
  const run = new Run(options.stores ?? inMemory);
  const during = (what: string) => (cause: unknown) => {
    throw new Error(`${what}: ${messageOf(cause)}`, { cause });
  };
  try {
    for (const [index, step] of history.entries()) {
      await run.take(step).catch(during(`Step ${index + 1}, ${JSON.stringify(step)}`));
    }
    await run.converge().catch(during("After the last step"));
    return run.totals;
  } finally {
    await run.close();
  }
}

class Run {
  readonly totals = noTotals();
  readonly #clock = simulatedClock();
  readonly #devices = new Map<number, Device>();
  readonly #backups = new Map<Device, Backup>();
  readonly #stores: StoreFactory;

  constructor(stores: StoreFactory) {
    this.#stores = stores;
  }

  async take(step: Step): Promise<void> {
    this.totals.steps++;
    this.#clock.advance(STEP_MS);
    const device = await this.#device(step.device);
    switch (step.act) {
      case "command":
        return this.#command(device, step.user, step.command, step.fault);
      case "race":
        return this.#race(device, step.user, step.commands);
      case "learn":
        return this.#learn(device, async () => {
          if (step.fault) await device.suffer(step.fault, () => device.idle());
        });
      case "rebuild":
        return this.#learn(device, async () => (await device.engine()).rebuild());
      case "merge": {
        const from = await this.#device(step.from);
        const earlier = step.stale ? this.#backups.get(from) : undefined;
        return this.#restore(device, earlier ?? (await this.#backUp(from)), step.fault);
      }
      case "crash":
        await device.crash();
        for (const user of USERS) await device.advanceTo(user, device.models[user]);
    }
  }

  async converge(): Promise<void> {
    const [hub, ...others] = this.#devices.values();
    if (!hub) return;
    for (const other of others) await this.#restore(hub, await this.#backUp(other));
    await this.#learn(hub);
    if (others.length > 0) {
      const backup = await this.#backUp(hub);
      for (const other of others) await this.#restore(other, backup);
    }

    for (const device of this.#devices.values()) {
      const { problems } = await (await device.engine()).audit();
      expectSame(problems, [], "the audit's problems");
    }
    // The model leaves out links and contradictions, on which the stores must agree all the same.
    for (const other of others) {
      expectSame(await everyMemory(other), await everyMemory(hub), "the merged stores' memories");
    }
    for (const model of Object.values(hub.models)) {
      for (const { name } of model.memories) this.totals[model.statusOf(name)]++;
    }
  }

  async close(): Promise<void> {
    for (const device of this.#devices.values()) await device.crash();
  }

  async #command(device: Device, user: User, command: Command, fault?: Fault): Promise<void> {
    const before = device.models[user];
    const action = this.#actionFor(device, before, command, "a");
    const { outcomes, next } = before.predict(action);
    const call = async () => {
      const outcome = await this.#perform(device, user, action);
      if (outcomes.includes(outcome)) return;
      throw new Error(`${action.act} should be ${outcomes.join(" or ")}, and was ${outcome}`);
    };
    if (!fault) await call();
    else if (!(await device.suffer(fault, call))) {
      this.totals.interrupted++;
      await device.expectOneOf(user, [before, next]);
      await call();
    }
    await device.advanceTo(user, next);
  }

  /** Outcomes and state must be those of running the two in one order or the other. */
  async #race(device: Device, user: User, commands: readonly [Command, Command]): Promise<void> {
    this.totals.races++;
    const before = device.models[user];
    const one = this.#actionFor(device, before, commands[0], "a");
    const other = this.#actionFor(device, before, commands[1], "b");
    for (const tab of [0, 1]) await device.engine(tab);
    const [ofOne, ofOther] = await Promise.all([
      this.#perform(device, user, one, 0),
      this.#perform(device, user, other, 1),
    ]);

    const after = (model: ReferenceModel | undefined, action: Action) => {
      if (!model) return undefined;
      const prediction = model.predict(action);
      return prediction.outcomes.includes(action === one ? ofOne : ofOther)
        ? prediction.next
        : undefined;
    };
    const possible = [after(after(before, one), other), after(after(before, other), one)].filter(
      (model) => model !== undefined,
    );
    if (possible.length === 0) throw new Error(`No order gives ${ofOne} and ${ofOther}`);
    await device.advanceTo(user, ...possible);
  }

  async #learn(device: Device, first?: () => Promise<void>): Promise<void> {
    await device.extractor.answering(async () => {
      await first?.();
      await device.idle();
    });
    for (const user of USERS) await device.advanceTo(user, device.models[user].learn());
  }

  async #backUp(device: Device): Promise<Backup> {
    const stream = (await device.engine()).backup({ passphrase, workFactor: 10 });
    const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
    const backup = { bytes, models: device.models };
    this.#backups.set(device, backup);
    return backup;
  }

  async #restore(device: Device, { bytes, models }: Backup, fault?: Fault): Promise<void> {
    this.totals.restores++;
    const merged = (user: User) => device.models[user].merge(models[user]);
    const restore = async () => {
      const report = await (await device.engine()).restore(bytes, { passphrase, wait: false });
      expectSame(report.problems, [], "the restore's problems");
    };
    if (!fault) await restore();
    else if (!(await device.suffer(fault, restore))) {
      this.totals.interrupted++;
      for (const user of USERS) await device.expectOneOf(user, [device.models[user], merged(user)]);
      await restore();
    }
    for (const user of USERS) await device.advanceTo(user, merged(user));
  }

  #actionFor(device: Device, model: ReferenceModel, command: Command, slot: string): Action {
    const label = `${this.totals.steps}${slot}`;
    const knows = (name: string) => device.ids.has(name);
    return actionFor(command, model, { label, now: this.#clock.now(), knows });
  }

  async #perform(device: Device, user: User, action: Action, tab = 0): Promise<string> {
    const scope = (await device.engine(tab)).scope({ user });
    return outcomeOf(perform(scope, action, (name) => device.ids.get(name) ?? name));
  }

  async #device(index: number): Promise<Device> {
    const device = this.#devices.get(index) ?? new Device(await this.#stores(), this.#clock);
    this.#devices.set(index, device);
    return device;
  }
}

async function everyMemory(device: Device) {
  const annals = await device.engine();
  const pages = await Promise.all(
    USERS.map((user) => annals.scope({ user }).list({ status: "all", limit: 1000 })),
  );
  return Object.fromEntries(pages.flatMap(({ items }) => items.map((item) => [item.id, item])));
}
