import { root } from "./project.js";
import { writeDist } from "./write-dist.js";

await import("./setup.js");
await writeDist(root);
