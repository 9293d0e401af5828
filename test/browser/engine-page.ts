import { afterAll, beforeAll, onTestFinished } from "vitest";
import { launch, openTab, servePage } from "./harness.ts";
import { modelFolder } from "./model.ts";

const SCRIPT = `
  import { openAnnals } from "./src/index.ts";
  export { hangAfter, toyEmbedder } from "./test/engine/embedder.ts";
  export { withoutLearning } from "./test/without-learning.ts";

  export async function start(options) {
    window.annals = await openAnnals({ embedder: false, ...options });
    window.ana = annals.scope({ user: "ana" });
  }
  export const textsOf = ({ hits, items }) => (hits ?? items).map(({ text }) => text);
`;

/** Each test gets a browser profile of its own, and tabs in which `start()` opens the engine. */
export function enginePages() {
  let browser, page;
  beforeAll(async () => {
    page = await servePage(SCRIPT, { folders: { "/model/": await modelFolder() } });
    browser = await launch();
  });
  afterAll(() => Promise.all([browser.close(), page.close()]));

  return async function newProfile() {
    const context = await browser.newContext();
    onTestFinished(() => context.close());
    return () => openTab(context, page.url);
  };
}
