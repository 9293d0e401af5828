import fc from "fast-check";
import { expect, it } from "vitest";
import { assistant, contentsOf, system, user } from "../test/api/support.ts";
import { runs, withDevices } from "./histories.ts";

const exchange = fc.record({
  reply: fc.option(fc.constantFrom("yes", "no"), { freq: 2 }),
  regenerations: fc.constantFrom(0, 0, 1, 2),
  isRetried: fc.boolean(),
});

it("holds each turn of a chat once, whatever window its host sends", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(exchange, { maxLength: 15, size: "max" }),
      fc.constantFrom(3, 4, 7, Infinity),
      fc.constantFrom([], [system("Be brief")]),
      (exchanges, size, pinned) =>
        withDevices(async (open) => {
          const { scope } = await open();
          const branch = [user("hello"), assistant("hi")];
          const said = [...pinned, ...branch];
          const send = () =>
            scope.observe({ conversation: "c", messages: [...pinned, ...branch.slice(-size)] });
          await send();
          for (const [n, { reply, regenerations, isRetried }] of exchanges.entries()) {
            branch.push(user(reply ?? `question ${n}`));
            said.push(branch.at(-1));
            for (let attempt = 0; attempt <= regenerations; attempt++) {
              if (attempt > 0) branch.pop();
              branch.push(assistant(`answer ${n}.${attempt}`));
              said.push(branch.at(-1));
              await send();
              if (isRetried) await send();
            }
          }
          expect(await contentsOf(scope)).toEqual(said.map(({ content }) => content));
        }),
    ),
    runs(100),
  ));
