/** Hosts the workspace in this folder. Run it with `npx tsx examples/agentpm/main.ts`. */
import { type Generate, openWorkspace } from "../../src/agentpm.ts"; // In your project: "annals/agentpm"

// A `model` would do this job too.
const generate: Generate = async ({ sources }) => ({
  summary: sources.map(({ content }) => (content as { text: string }).text).join("; "),
});

// Without `store`, records are kept in .agentpm-state/.
const workspace = await openWorkspace({ root: import.meta.dirname, store: ":memory:", generate });
try {
  const scopes = { user: "ana" };
  console.log("Ready:", (await workspace.preflight({ scopes })).ok);
  const trips = (await workspace.phase(undefined, { scopes })).memory("@example/trips");

  const { record } = await trips.write("wishes", {
    content: { text: "Aisle seat", phone: "555-0100", card_number: "4111 1111 1111 1111" },
  });
  console.log("Stored:", JSON.stringify(record?.content));
  console.log("Shared:", JSON.stringify((await trips.export()).records[0]?.content));

  // The third wish sets off update_brief.
  await trips.write("wishes", { content: { text: "No early flights" } });
  await trips.write("wishes", { content: { text: "Trains under five hours" } });
  console.log("Brief:", JSON.stringify((await trips.read("brief")).records[0]?.content));

  await trips.run("forget_traveller");
  console.log("Left:", await trips.count("brief"));
  console.log("Audit passes:", (await (await workspace.annals()).audit()).ok);
} finally {
  await workspace.close();
}
