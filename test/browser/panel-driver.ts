/** Opens the panel in Chromium over a fresh IndexedDB, as a host with a strict policy would. */
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launch, openTab, servePage } from "./harness.ts";

/** Leaves scripts alone, since the harness starts the page with an inline one. */
const POLICY = "style-src 'none'; font-src 'none'; img-src data:";
const body = `<main></main><script>
const policy = Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: "${POLICY}" });
document.head.append(policy);
addEventListener("securitypolicyviolation", (event) => reportError(new Error("Refused: " + event.violatedDirective)));
</script>`;

export const poll = (read) => expect.poll(read, { timeout: 20_000, interval: 100 });

/** What a person does, in the words that they see. */
function controlsOf(tab) {
  const button = (name) => tab.getByRole("button", { name, exact: true });
  const rows = tab.getByRole("listbox").getByRole("option");
  return Object.assign(tab, {
    button,
    rows,
    details: tab.getByRole("region"),
    dialog: tab.getByRole("dialog"),
    press: (name) => button(name).click(),
    confirm: (name) => tab.getByRole("dialog").getByRole("button", { name, exact: true }).click(),
    visit: (name) => tab.getByRole("tab", { name }).click(),
    choose: (text) => rows.filter({ hasText: text }).first().click(),
    sees: (text) => tab.getByText(text).first().waitFor(),
    texts: () => rows.locator(".text").allTextContents(),
    /** Hidden text too. */
    everything: () => tab.evaluate(() => panel.shadowRoot.textContent),
  });
}

export function usePanel() {
  let browser, server;
  const tabs = [];
  beforeAll(async () => {
    [browser, server] = await Promise.all([
      launch(),
      servePage(`export * from "./test/browser/panel-page.ts";`, { body }),
    ]);
  });
  afterEach(async () => {
    const errors = tabs.splice(0).flatMap((tab) => tab.errors);
    await Promise.all(browser.contexts().map((context) => context.close()));
    expect(errors).toEqual([]);
  });
  afterAll(() => Promise.all([browser.close(), server.close()]));

  /** With `beside`, it is a second tab on that one's store. */
  return async ({ isSeeded = true, beside, start = () => open() } = {}) => {
    const context =
      beside?.context() ??
      (await browser.newContext({
        locale: "en-GB",
        timezoneId: "UTC",
        reducedMotion: "reduce",
        viewport: { width: 1200, height: 900 },
      }));
    context.setDefaultTimeout(20_000);
    const tab = controlsOf(await openTab(context, server.url));
    tabs.push(tab);
    await tab.evaluate(start);
    if (isSeeded && !beside) await tab.evaluate(() => seed(me).then(() => annals.idle()));
    return tab;
  };
}
