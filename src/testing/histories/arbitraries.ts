/** Random things for users to do, and to happen to their devices. All of it is plain data. */
import fc from "fast-check";
import type { Fault } from "../faulty-store.ts";

export const USERS = ["ana", "ben"] as const;
export const CONVERSATIONS = ["c", "d"] as const;
export type User = (typeof USERS)[number];

/** A number picks one of the memories or messages that exist when the command runs. */
export type Command =
  | { act: "observe"; conversation: string }
  | { act: "remember"; cites: number | undefined }
  | { act: "correct"; pick: number; as: "correction" | "update" }
  | { act: "reinstate"; pick: number }
  | { act: "resolve"; pick: number; other: number }
  | { act: "forget"; pick: number; sources: boolean }
  | { act: "forgetMessage"; pick: number }
  | { act: "forgetConversation"; conversation: string }
  | { act: "forgetAll" };

export type Step = { device: number } & (
  | { act: "command"; user: User; command: Command; fault: Fault | undefined }
  /** Two engines on one store each take a command at the same moment. */
  | { act: "race"; user: User; commands: [Command, Command] }
  /** The extractor, which holds its replies until now, answers. */
  | { act: "learn"; fault: Fault | undefined }
  /** Restores a backup of another device: a new one, or with `stale` one made earlier. */
  | { act: "merge"; from: number; stale: boolean; fault: Fault | undefined }
  | { act: "rebuild" }
  | { act: "crash" }
);

export type History = readonly Step[];

export interface HistoryOptions {
  /** A history uses from one to this many stores. The default is 3. */
  readonly devices?: number;
  /** The default is 20. */
  readonly maxSteps?: number;
  /** The default is true. */
  readonly faults?: boolean;
}

/** One member of a union, for `fc.oneof`. */
export const variant = <const Act extends string, Fields extends object>(
  act: Act,
  weight: number,
  fields: { [Name in keyof Fields]: fc.Arbitrary<Fields[Name]> },
) => ({
  weight,
  arbitrary: fc.record<Fields>(fields).map((values) => ({ act, ...values })),
});

const sometimes = <T>(value: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: value });

/** Small pools, so that commands often meet on one memory or message. */
const pick = fc.nat(5);
const conversation = fc.constantFrom(...CONVERSATIONS);

export const COMMANDS = {
  observe: variant("observe", 6, { conversation }),
  remember: variant("remember", 8, { cites: sometimes(pick) }),
  correct: variant("correct", 8, {
    pick,
    as: fc.constantFrom(...(["correction", "update"] as const)),
  }),
  reinstate: variant("reinstate", 4, { pick }),
  resolve: variant("resolve", 3, { pick, other: pick }),
  forget: variant("forget", 3, { pick, sources: fc.boolean() }),
  forgetMessage: variant("forgetMessage", 1, { pick }),
  forgetConversation: variant("forgetConversation", 1, { conversation }),
  forgetAll: variant("forgetAll", 1, {}),
};

/** One call of the API, which is one commit. */
export const commands = (): fc.Arbitrary<Command> => fc.oneof(...Object.values(COMMANDS));

/** Half aim at a write, which would otherwise be rare among the reads. */
export const faults = (): fc.Arbitrary<Fault> =>
  fc
    .tuple(
      fc.record({ lands: fc.boolean(), lasts: fc.boolean() }),
      fc.oneof(
        fc.record({ after: fc.nat(24) }),
        fc.record({
          after: fc.nat(1),
          methods: fc.constant(["append", "graft", "commit"] as const),
        }),
      ),
    )
    .map(([manner, place]) => ({ ...manner, ...place }));

function steps(devices: number, withFaults: boolean): fc.Arbitrary<Step> {
  const device = fc.nat(devices - 1);
  const user = fc.constantFrom<User>("ana", "ana", "ana", "ana", "ana", "ben");
  const fault = withFaults ? sometimes(faults()) : fc.constant(undefined);
  // A copy is known by the time it was made, so no two may be made at once.
  const rival = commands().filter(({ act }) => act !== "reinstate" && act !== "resolve");
  return fc.oneof(
    variant("command", 24, { device, user, command: commands(), fault }),
    variant("race", 2, { device, user, commands: fc.tuple(commands(), rival) }),
    variant("learn", 3, { device, fault }),
    variant("merge", 3 * (devices - 1), { device, from: device, stale: fc.boolean(), fault }),
    variant("rebuild", 1, { device }),
    variant("crash", withFaults ? 1 : 0, { device }),
  );
}

/**
 * @example
 * await fc.assert(fc.asyncProperty(histories(), async (history) => void (await runHistory(history))));
 */
export function histories(options: HistoryOptions = {}): fc.Arbitrary<History> {
  const { devices = 3, maxSteps = 20, faults: withFaults = true } = options;
  const among = (count: number) =>
    fc.array(steps(count, withFaults), { minLength: 1, maxLength: maxSteps, size: "max" });
  return fc.oneof(...Array.from({ length: devices }, (_, index) => among(index + 1)));
}
