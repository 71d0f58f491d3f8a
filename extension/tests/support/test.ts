import { test as base, expect, type Frame, type Page } from "@playwright/test";
import { Browser } from "./browser";

export { expect };

export const TEXTS = "#content-text, [data-testid=tweetText], #message, ytm-comment-renderer p";

/** One browser serves all tests, and is reset after each. */
export const test = base.extend<{ tirai: Browser }, { shared: Browser }>({
  shared: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it
    async ({}, use) => {
      const browser = await Browser.launch();
      await use(browser);
      await browser.context.close();
    },
    { scope: "worker" },
  ],
  tirai: async ({ shared }, use) => {
    await use(shared);
    await shared.reset();
  },
});

/** Waits until the page's comments are in these states, in order. */
export async function expectStates(
  page: Page | Frame,
  ...states: ("blurred" | "pending" | "clear")[]
): Promise<void> {
  const now = (): Promise<string[]> =>
    page.evaluate(
      (texts) =>
        [...document.querySelectorAll<HTMLElement>(texts)].map(
          (each) => each.dataset.tirai ?? "clear",
        ),
      TEXTS,
    );
  await expect.poll(now, { intervals: [20, 50, 100] }).toEqual(states);
}

export async function append(
  page: Page | Frame,
  markup: string,
  parent = "#contents",
): Promise<void> {
  await page
    .locator(parent)
    .evaluate((element, added) => element.insertAdjacentHTML("beforeend", added), markup);
}

/** Changes a comment's words and keeps its elements, as YouTube does on sorting. */
export async function rewrite(page: Page, index: number, text: string): Promise<void> {
  const span = page.locator(TEXTS).nth(index).locator("span");
  await span.evaluate((element, data) => Object.assign(element.firstChild!, { data }), text);
}
