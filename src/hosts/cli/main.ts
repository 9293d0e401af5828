#!/usr/bin/env node
import process from "node:process";
import { run } from "./run.ts";

// Each listener runs once, so a second Ctrl-C ends the process on the spot.
const interruption = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interruption.abort());
// A terminal that closes may hang up twice, and the second must not cut short the stopping of providers.
process.on("SIGHUP", () => interruption.abort());

process.exitCode = await run(process.argv.slice(2), {
  // Opening standard input takes time, and few commands read it.
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  signal: interruption.signal,
});
