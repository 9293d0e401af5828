import type { AnyStateMachine } from "xstate";
import { toMermaid } from "./mermaid.ts";

const SLOT = /(<!-- diagram: (\S+) -->\n).*?(<!-- \/diagram -->)/gs;

/** The page with each machine drawn between its markers. The two must match one for one. */
export function withDiagrams(page: string, machines: readonly AnyStateMachine[]): string {
  const undrawn = new Set(machines);
  const drawn = page.replaceAll(SLOT, (_, start: string, id: string, end: string) => {
    const machine = [...undrawn].find((each) => each.id === id);
    if (!machine)
      throw new Error(`No machine is left for the diagram "${id}". Remove its section.`);
    undrawn.delete(machine);
    return `${start}\`\`\`mermaid\n${toMermaid(machine)}\n\`\`\`\n${end}`;
  });
  const [missing] = undrawn;
  if (missing) {
    throw new Error(
      `The machine "${missing.id}" has no diagram. Describe it in docs/architecture.md, above:\n` +
        `<!-- diagram: ${missing.id} -->\n<!-- /diagram -->`,
    );
  }
  return drawn;
}
