import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";
import { createMachine, setup } from "xstate";
import { toMermaid } from "../../scripts/diagrams/mermaid.ts";
import { withDiagrams } from "../../scripts/diagrams/page.ts";
import { root } from "../../scripts/project.js";

const lamp = createMachine({ id: "lamp", initial: "off", states: { off: {} } });
const slot = (id: string, content = "") => `<!-- diagram: ${id} -->\n${content}<!-- /diagram -->\n`;

it("has a current diagram of every machine in src", () => {
  const args = ["--import", "tsx", "scripts/diagrams/main.ts", "--check"];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: root, encoding: "utf8" });
  expect(status, stderr).toBe(0);
});

it("redraws a stale diagram, and leaves the text around it", () => {
  expect(withDiagrams(`A lamp.\n${slot("lamp", "old\n")}End.`, [lamp])).toBe(
    `A lamp.\n${slot("lamp", "```mermaid\nstateDiagram-v2\n  [*] --> off\n```\n")}End.`,
  );
});

it("refuses a machine with no diagram, and a diagram with no machine", () => {
  expect(() => withDiagrams("", [lamp])).toThrow('The machine "lamp" has no diagram');
  expect(() => withDiagrams(slot("lamp"), [])).toThrow('the diagram "lamp"');
});

it("labels events, delays, results and guards", () => {
  const kettle = setup({ guards: { isFull: () => true } }).createMachine({
    context: { heat: 0 },
    initial: "cold",
    on: { unplug: ".off" },
    states: {
      cold: { on: { press: [{ guard: "isFull", target: "on" }, { target: "off" }], wipe: {} } },
      on: {
        initial: "heating",
        states: {
          heating: { invoke: { src: "heat", onDone: "hot", onError: "hot" } },
          hot: {
            after: { 120_000: "hot" },
            always: { guard: ({ context }) => context.heat < 80, target: "heating" },
          },
        },
      },
      off: { type: "final" },
    },
  });
  expect(toMermaid(kettle)).toMatchInlineSnapshot(`
    "stateDiagram-v2
      [*] --> cold
      any: (any state)
      state "on" as on {
        [*] --> on_heating
        on_heating: heating
        on_hot: hot
        on_hot: ↻ after 2 min
      }
      off --> [*]
      any --> off: unplug
      cold --> on: press<br>[isFull]
      cold --> off: press [else]
      on_heating --> on_hot: done,<br>error
      on_hot --> on_heating: [heat<br>#60; 80]"
  `);
});
