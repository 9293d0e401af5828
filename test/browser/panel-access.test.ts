import axeCore from "axe-core";
import { expect, it } from "vitest";
import { poll, usePanel } from "./panel-driver.ts";

const openPanel = usePanel();

const focused = (tab) =>
  tab.evaluate(() => {
    const element = panel.shadowRoot.activeElement;
    return (
      element?.ariaLabel ??
      element?.name?.concat(element.textContent).trim() ??
      element?.textContent.trim()
    );
  });

it("can be imported on a server, and twice", async () => {
  const first = await import("../../src/hosts/panel/index.ts");
  const second = await import("../../src/hosts/panel/panel.ts?again");
  expect(second.AnnalsPanel).not.toBe(first.AnnalsPanel);
});

it("is usable by keyboard alone, and never loses the focus", async () => {
  const tab = await openPanel();
  const keys = async (...names) => {
    for (const name of names) await tab.keyboard.press(name);
  };
  await keys("Tab", "ArrowDown");
  await tab.getByRole("listbox", { name: "Timeline" }).waitFor();
  await keys("/");
  await poll(() => focused(tab)).toBe("Search");
  await poll(async () => (await tab.texts())[1]).toBe("Lives in Bergen");
  await keys("ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  await poll(() => focused(tab)).toBe("Memory");
  await tab.details.getByText("whippet").first().waitFor();

  await keys("Tab", "Tab", "Tab", "Enter");
  await tab.dialog.waitFor();
  await keys("Escape");
  await poll(() => focused(tab)).toBe("Edit");
  await tab.locator("dialog").waitFor({ state: "detached" });
  await keys("Enter");
  await tab.dialog.waitFor();
  await keys("ControlOrMeta+a");
  await tab.keyboard.type("Has a lurcher");
  await keys("Control+Enter");
  await poll(tab.texts).toContain("Has a lurcher");
  await poll(() => focused(tab)).toBe("Memory");
  await tab.details.getByText("Has a lurcher").first().waitFor();

  await keys("Tab", "Tab", "Tab", "Tab", "Enter");
  await poll(() => focused(tab)).toBe("Cancel");
  await keys("Tab", "Enter");
  await poll(tab.everything).not.toContain("lurcher");
  await poll(() => focused(tab)).toBe("Memories");
  await keys("Home", "Enter");
  await poll(() => focused(tab)).toBe("Memory");
  await keys("Escape");
  await poll(() => focused(tab)).toBe("Memories");
});

it("passes axe in every view: light and wide, then dark and narrow", async () => {
  const tab = await openPanel();
  await tab.evaluate(axeCore.source);
  const check = async (view) => {
    await poll(() => tab.locator(".loading").count()).toBe(0);
    // Rows are drawn a frame after their list.
    await poll(() => tab.locator("[role=listbox]:visible:not(:has([role=option]))").count()).toBe(
      0,
    );
    const violations = await tab.evaluate(async () => {
      const { violations: found } = await axe.run(panel, {
        preload: false,
        resultTypes: ["violations"],
      });
      return found.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    });
    expect.soft(violations, view).toEqual([]);
  };
  for (const [colorScheme, width, paper] of [
    ["light", 1200, "rgb(255, 254, 252)"],
    ["dark", 336, "rgb(23, 26, 26)"],
  ]) {
    await tab.emulateMedia({ colorScheme });
    await tab.setViewportSize({ width, height: 900 });
    expect(
      await tab.locator(".frame").evaluate((frame) => getComputedStyle(frame).backgroundColor),
    ).toBe(paper);
    for (const name of [
      "Timeline",
      "People",
      "Conflicts",
      "Profile",
      "Activity",
      "Import",
      "Memories",
    ]) {
      await tab.visit(name);
      await check(`${name}, ${colorScheme}`);
    }
    await tab.choose("whippet");
    await check(`details, ${colorScheme}`);
    await tab.press("Edit");
    await check(`editor, ${colorScheme}`);
    await tab.confirm("Cancel");
  }
  await tab.evaluate(() => panel.setAttribute("theme", "light"));
  expect(
    await tab.locator(".frame").evaluate((frame) => getComputedStyle(frame).backgroundColor),
  ).toBe("rgb(255, 254, 252)");
});

it("shows stored markup as text, and wraps it at 320 px", async () => {
  const tab = await openPanel({ isSeeded: false });
  const markup = `<img src=x onerror="reportError(1)"><script>reportError(2)</script>\u202E${"W".repeat(150)}`;
  await tab.setViewportSize({ width: 336, height: 900 });
  await tab.evaluate(async (text) => {
    const messages = [{ id: "m", role: "user", content: text, author: text }];
    await me.observe({ conversation: "c", title: text, messages });
    const sources = [{ conversation: "c", messageId: "m" }];
    await me.remember(text, { kind: text, entities: [text], sources });
    await me.profile({ refresh: true });
  }, markup);
  const expectText = async (place) => {
    await place.getByText("<img src=x").first().waitFor();
    expect(await tab.locator("annals-panel").locator("img, script").count()).toBe(0);
    const spill = (all) => all.filter((box) => box.scrollWidth > box.clientWidth).length;
    expect(await tab.locator(".frame, .list, .scroll").evaluateAll(spill)).toBe(0);
  };
  for (const name of ["Timeline", "People", "Profile", "Activity", "Memories"]) {
    await tab.visit(name);
    await expectText(tab);
  }
  await tab.getByRole("searchbox").fill("img onerror (");
  await tab.locator("mark").first().waitFor();
  await expectText(tab);
  await tab.rows.filter({ hasNotText: "Message" }).click();
  await expectText(tab.details);
});

it("shows an error with a way to retry, and never an older answer over a newer", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(async () => {
    await Promise.all([me.remember("Likes tea"), me.remember("Likes coffee")]);
    Object.assign(window, { isDown: true, slow: Promise.withResolvers(), asked: [] });
    const busy = { code: "store_busy", message: "The store is busy." };
    panel.annals = {
      ...altered(annals, {
        list: (options) => (isDown ? Promise.reject(busy) : me.list(options)),
        async recall(query, options) {
          const found = await me.recall(query, options);
          asked.push(query);
          return query === "tea" ? slow.promise.then(() => found) : found;
        },
      }),
      // So that only the button asks again.
      subscribe: () => () => {},
    };
    await annals.idle();
  });
  await tab.sees("The store is busy.");
  await tab.button("Try again").evaluate((button) => {
    window.isDown = false;
    button.click();
  });
  await poll(tab.texts).toHaveLength(2);

  await tab.getByRole("searchbox").fill("tea");
  await tab.waitForFunction(() => asked.includes("tea"));
  await tab.getByRole("searchbox").fill("coffee");
  await poll(tab.texts).toEqual(["Likes coffee"]);
  await tab.evaluate(async () => {
    slow.resolve();
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  });
  expect(await tab.texts()).toEqual(["Likes coffee"]);
});

it("reads a long list only as far as it is scrolled, and draws only what is near", async () => {
  const tab = await openPanel({
    isSeeded: false,
    start: () => open({ judge: false, summariser: false }),
  });
  await tab.evaluate(async () => {
    const save = (_, index) => me.remember(`Fact ${index}`, { entities: [`Name ${index}`] });
    await Promise.all(Array.from({ length: 350 }, save));
  });
  for (const name of ["Timeline", "People", "Activity", "Memories"]) {
    await tab.visit(name);
    const first = tab.rows.first();
    expect(await first.getAttribute("aria-setsize")).toBe(name === "People" ? "350" : "-1");
    await poll(async () => {
      await tab.getByRole("listbox").press("End");
      return Number(await tab.rows.last().getAttribute("aria-posinset"));
    }).toBeGreaterThanOrEqual(350);
    expect(await tab.rows.count()).toBeLessThan(80);
  }

  // A change keeps the reader's place.
  await tab.evaluate(async () => me.forget((await me.recall('"Fact 1"')).hits[0].memory.id));
  await poll(async () => (await tab.texts()).slice(-2)).toEqual(["Fact 2", "Fact 0"]);
});
