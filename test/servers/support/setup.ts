/** Starts the servers that the tests share, unless the environment names your own. */
import type { TestProject } from "vitest/node";
import { type Server, startPostgres, startRedis } from "./processes.ts";

export default async function setup(project: TestProject) {
  const started: Server[] = [];
  const urlOf = async (variable: string, start: () => Promise<Server>) =>
    process.env[variable] || started[started.push(await start()) - 1]!.url;
  project.provide("postgres", await urlOf("ANNALS_TEST_POSTGRES", startPostgres));
  project.provide("redis", await urlOf("ANNALS_TEST_REDIS", startRedis));
  return async () => {
    for (const server of started) await server.remove();
  };
}
