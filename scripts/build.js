import { root } from "./project.js";

await import("./setup.js");

// Imported late, as it needs what the setup installs.
const { writeDist } = await import("./write-dist.js");
await writeDist(root);
