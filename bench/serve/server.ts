/** One of the two servers that are compared. It prints its port, then its RSS for each line it reads. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { createInterface } from "node:readline";
import { knownTokens } from "../../src/hosts/http/access.ts";
import { engineHandler, listen } from "../../src/hosts/http/index.ts";
import { type Annals, openAnnals } from "../../src/index.ts";
import { withoutLearning } from "../../test/without-learning.ts";
import { hashedEmbedder } from "../servers/load.ts";
import { USERS } from "./users.ts";

/** The same engine calls, with no token, limit or check of its own. */
async function bare(annals: Annals): Promise<number> {
  const server = createServer((request, response) => {
    const chunks: Buffer[] = [];
    request.on("data", (chunk: Buffer) => chunks.push(chunk));
    request.on("end", async () => {
      const { scope, ...fields } = JSON.parse(Buffer.concat(chunks).toString());
      const call = request.url!.split("/").at(-1)!;
      const result = await annals.scope(scope)[call](...Object.values(fields));
      response.setHeader("content-type", "application/json").end(JSON.stringify({ result }));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return (server.address() as AddressInfo).port;
}

async function guarded(annals: Annals): Promise<number> {
  const access = knownTokens(USERS.map(({ token, scope }) => [token, [scope]]));
  // Counted as ever, against an allowance that is never used up.
  const limits = { requestsPerMinute: 1e9 };
  return (await listen(engineHandler({ annals, access, limits }))).port;
}

const [kind, store] = process.argv.slice(2);
const annals = await openAnnals({ store, embedder: hashedEmbedder, ...withoutLearning });
console.log(await (kind === "bare" ? bare(annals) : guarded(annals)));
for await (const _ of createInterface(process.stdin)) console.log(process.memoryUsage.rss());
await annals.close();
process.exit();
