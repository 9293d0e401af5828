// Makes a fresh clone runnable. It must start with no dependency installed.
await import("./generate.js");
