import type { Layout } from "../adapters/agentpm/workspace/index.ts";

/** A warning for each, because a misspelt name leaves the package that was meant on the built-in runtime. */
export const idleRoutesIn = ({ config, bindings }: Layout): string[] =>
  (["memory", "knowledge"] as const).flatMap((kind) =>
    Object.keys(config[kind]?.packages ?? {})
      .filter((name) => !bindings.some((one) => one.kind === kind && one.package === name))
      .map((name) => `${config.file.path}: ${kind}.packages maps ${name}, which is not bound.`),
  );
