// A provider written with `annals/provider`, as carelessly as a user might.
import { serveModel } from "../../src/hosts/provider/index.ts";

await serveModel({
  async generate({ prompt }) {
    console.log("thinking");
    setInterval(() => {}, 1000);
    return { prompt };
  },
  close: () => console.log("closed"),
});
