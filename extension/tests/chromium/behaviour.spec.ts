import * as m from "../support/markup";
import { SURFACES } from "../support/surfaces";
import { append, expect, expectStates, rewrite, TEXTS, test } from "../support/test";

const { INSULT, OTHER_INSULT, FRIENDLY, OTHER_FRIENDLY, WATCH, TIMELINE } = m;

test("an insult is never readable, even for a frame, however many arrive at once", async ({
  tirai,
}) => {
  const watcher = await tirai.context.addInitScript((texts) => {
    const seen = { covered: 0, readable: 0 };
    Object.assign(window, { seen });
    (function look() {
      for (const text of document.querySelectorAll(texts)) {
        if (!/goblok/.test(text.textContent)) continue;
        seen[getComputedStyle(text).filter.includes("blur") ? "covered" : "readable"]++;
      }
      requestAnimationFrame(look);
    })();
  }, TEXTS);
  const page = await tirai.open(WATCH, m.watch(INSULT, FRIENDLY));
  await watcher.dispose();
  await expectStates(page, "blurred", "clear");
  await rewrite(page, 1, "goblok banget lu");
  await append(page, m.threads(...Array(150).fill("lu goblok, dasar bangsat")));
  await expectStates(page, ...Array(152).fill("blurred"));
  await expect.poll(() => page.evaluate("seen.covered")).toBeGreaterThan(152);
  expect(await page.evaluate("seen.readable")).toBe(0);
});

test("the veil lifts when no verdict comes, and a late verdict still blurs", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch());
  const release = await tirai.holdVerdicts();
  await append(page, m.threads(INSULT, FRIENDLY));
  await expectStates(page, "pending", "pending");
  await expectStates(page, "clear", "clear");
  await release();
  await expectStates(page, "blurred", "clear");
});

test("blurring moves nothing on the page", async ({ tirai }) => {
  for (const name of [
    "a watch page with nested replies",
    "live chat",
    "m.youtube.com",
    "an X timeline",
  ]) {
    await tirai.set({ enabled: false });
    const page = await tirai.open(...SURFACES[name]!);
    const boxes = (): Promise<unknown> =>
      page
        .locator("body, body :not(tirai-bar, tirai-bar *)")
        .evaluateAll((all) => all.map((each) => JSON.stringify(each.getBoundingClientRect())));
    await expectStates(page, "clear", "clear", "clear");
    const before = await boxes();
    await tirai.set({ enabled: true });
    await expectStates(page, "blurred", "clear", "blurred");
    expect(await boxes(), name).toEqual(before);
  }
});

test("mouse and keyboard reveal and blur again, and the post does not open", async ({ tirai }) => {
  const page = await tirai.open(TIMELINE, m.timeline(m.post(INSULT)));
  await expectStates(page, "blurred");
  await page.getByRole("link", { name: "2 j" }).focus();
  await page.keyboard.press("Tab");
  const heard = await page.evaluateHandle(() => {
    const types: string[] = [];
    for (const type of [
      "click",
      "pointerdown",
      "mousedown",
      "mouseup",
      "keydown",
      "keypress",
      "keyup",
    ]) {
      document.addEventListener(type, () => types.push(type), true);
    }
    return types;
  });
  await page.keyboard.press("Enter");
  await expectStates(page, "clear");
  await page.keyboard.press("Space");
  await expectStates(page, "blurred");
  await page.getByRole("button", { name: "Show", expanded: false }).click();
  await expectStates(page, "clear");
  await page.getByRole("button", { name: "Hide", expanded: true }).click();
  await expectStates(page, "blurred");
  expect(await heard.jsonValue()).toEqual([]);
});

test("screen readers get the reason, and the text only once it is revealed", async ({ tirai }) => {
  for (const [url, body] of [
    [WATCH, m.watch(INSULT)],
    [TIMELINE, m.timeline(m.post(INSULT))],
  ] as const) {
    const page = await tirai.open(url, body);
    const session = await tirai.context.newCDPSession(page);
    const spoken = async (): Promise<string> => {
      const { nodes } = await session.send("Accessibility.getFullAXTree");
      return nodes.map((node) => (node.ignored ? "" : node.name?.value)).join(" ");
    };
    await expectStates(page, "blurred");
    expect(await spoken()).toMatch(/Hate speech|Abusive/);
    expect(await spoken()).not.toContain("goblok");
    await page.getByRole("button", { name: "Show" }).click();
    await expect.poll(spoken).toContain(INSULT);
  }
});

test("a revealed post stays so when X makes its node anew", async ({ tirai }) => {
  const post = m.post(INSULT);
  const page = await tirai.open(TIMELINE, m.timeline(post));
  await page.getByRole("button", { name: "Show" }).click();
  await page.locator("#contents").evaluate((list) => list.replaceChildren());
  await append(page, post + m.post(OTHER_INSULT));
  await expectStates(page, "clear", "blurred");
});

test("the buttons come back when the page throws them away", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch(INSULT));
  await page.locator("tirai-bar").evaluate((bar) => bar.remove());
  await expect(page.getByRole("button", { name: "Show" })).toBeVisible();
});

test("“This was wrong” is remembered on the device, and can be taken back", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch(INSULT, OTHER_INSULT, OTHER_FRIENDLY));
  await page.getByRole("button", { name: "Show" }).first().click();
  const wrong = page.getByRole("button", { name: "This was wrong" });
  await wrong.click();
  await page.getByRole("button", { name: "Undo" }).click();
  await wrong.click();
  await expect(page.getByRole("button", { name: "Undo" })).toBeFocused();
  await expect(page.getByRole("button", { name: "Send" })).toHaveCount(0);

  await page.reload();
  await expectStates(page, "clear", "blurred", "clear");
  const options = await tirai.openOwn("options.html");
  await expect(options.getByRole("listitem")).toContainText(INSULT);
  await options.getByRole("button", { name: "Forget" }).click();
  await expectStates(page, "blurred", "blurred", "clear");
});

test("the page's own scripts cannot store a correction", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch(INSULT));
  await page.getByRole("button", { name: "Show" }).click();
  await page.getByRole("button", { name: "This was wrong" }).dispatchEvent("click");
  await page.getByRole("button", { name: "Hide" }).click();
  await expectStates(page, "blurred");
  expect((await tirai.stored()).corrections).toBeUndefined();
});
