/** Chromium with the built extension. Sites are served at their real origins, from memory. */

import { join } from "node:path";
import { type BrowserContext, chromium, expect, type Page, type Worker } from "@playwright/test";
import { DIST } from "../../scripts/paths";
import type { Stored } from "../../src/settings";
import { html } from "./markup";
import { chromiumPath } from "./programs";

const BUILD = join(DIST, "chrome");

export class Browser {
  private constructor(
    readonly context: BrowserContext,
    readonly id: string,
    /** A blank document of the extension's, from which to call its APIs. */
    private control: Page,
  ) {}

  static async launch(
    options: { args?: string[]; deviceScaleFactor?: number } = {},
  ): Promise<Browser> {
    const context = await chromium.launchPersistentContext("", {
      executablePath: chromiumPath(),
      locale: "en-US",
      deviceScaleFactor: options.deviceScaleFactor,
      args: [
        `--disable-extensions-except=${BUILD}`,
        `--load-extension=${BUILD}`,
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
        "--disable-gpu",
        "--disable-quic",
        ...(options.args ?? []),
      ],
    });
    const welcome = (): Page | undefined =>
      context.pages().find((page) => page.url().endsWith("/welcome.html"));
    await expect.poll(welcome, { timeout: 60_000 }).toBeDefined();
    const browser = new Browser(context, new URL(welcome()!.url()).host, context.pages()[0]!);
    await browser.control.goto(browser.url("NOTICE.txt"));
    // The first-run page's example has its verdicts once the model has loaded.
    await welcome()!.locator("[data-tirai=blurred]").first().waitFor({ timeout: 60_000 });
    await welcome()!.close();
    return browser;
  }

  url(path: string): string {
    return `chrome-extension://${this.id}/${path}`;
  }

  /** Opens `url` showing `body`. `frames` holds the bodies of other addresses; the rest fail. */
  async open(url: string, body: string, frames: Record<string, string> = {}): Promise<Page> {
    const page = await this.context.newPage();
    const bodies = { [url]: body, ...frames };
    await page.route(/^https?:/, (route) => {
      const found = bodies[route.request().url()];
      if (found === undefined) return route.abort();
      // Both sites forbid inline scripts, and m.youtube.com also `innerHTML`.
      const policy = url.includes("//m.")
        ? "require-trusted-types-for 'script'"
        : "script-src 'none'";
      return route.fulfill({
        contentType: "text/html",
        body: html(found),
        headers: { "Content-Security-Policy": policy },
      });
    });
    await page.goto(url);
    return page;
  }

  async openOwn(path: string): Promise<Page> {
    const page = await this.context.newPage();
    await page.goto(this.url(path));
    return page;
  }

  /** The popup as it is when opened over `page`. */
  async popup(page: Page): Promise<Page> {
    const popup = await this.context.newPage();
    await page.bringToFront();
    await popup.goto(this.url("popup.html"));
    await expect(popup.locator("#summary")).not.toBeEmpty();
    return popup;
  }

  async badge(page: Page): Promise<string> {
    return this.control.evaluate(async (url) => {
      const tab = (await chrome.tabs.query({})).find((each) => each.url === url);
      return chrome.action.getBadgeText({ tabId: tab!.id! });
    }, page.url());
  }

  async set(changes: Partial<Stored>): Promise<void> {
    await this.control.evaluate((values) => chrome.storage.local.set(values), changes);
  }

  stored(): Promise<Partial<Stored>> {
    return this.control.evaluate(() => chrome.storage.local.get<Partial<Stored>>(null));
  }

  allowedOrigins(): Promise<string[]> {
    return this.control.evaluate(async () => (await chrome.permissions.getAll()).origins ?? []);
  }

  /** Closes every page and forgets every setting. */
  async reset(): Promise<void> {
    for (const page of this.context.pages()) if (page !== this.control) await page.close();
    await this.control.evaluate(() => chrome.storage.local.clear());
  }

  /** Calls the API behind chrome://extensions, as the user's clicks on that page do. */
  async manage(method: string, ...args: unknown[]): Promise<void> {
    const page = await this.context.newPage();
    await page.goto("chrome://extensions");
    await page.evaluate(`chrome.${method}(...${JSON.stringify(args)})`);
    await page.close();
  }

  /** Connects a server on the options page. No test can click a prompt, so its host is approved first. */
  async connect(address: string, key = ""): Promise<Page> {
    await this.manage("developerPrivate.addHostPermission", this.id, "http://127.0.0.1/*");
    const options = await this.openOwn("options.html");
    await options.getByLabel("Address").fill(address);
    await options.getByLabel("Key", { exact: true }).fill(key);
    await options.getByRole("button", { name: "Connect", exact: true }).click();
    await expect(
      options.locator("#server-problem:not(:empty), #disconnect:not([hidden])").first(),
    ).toBeVisible();
    return options;
  }

  async worker(): Promise<Worker> {
    await this.control.evaluate(() => chrome.runtime.sendMessage({ name: "loadModel" }));
    return this.context.serviceWorkers().at(-1)!;
  }

  async stopWorker(): Promise<void> {
    const session = await this.context.newCDPSession(this.control);
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    await session.detach();
  }

  /** Keeps the background script from answering, by stalling its storage, until the result is called. */
  async holdVerdicts(): Promise<() => Promise<void>> {
    const gate = await (await this.worker()).evaluateHandle(async () => {
      const { local } = chrome.storage;
      const get = local.get.bind(local) as (keys: unknown) => unknown;
      const gate = Promise.withResolvers<void>();
      Object.assign(local, { get: (keys: unknown) => gate.promise.then(() => get(keys)) });
      await new Promise((resolve) => {
        local.onChanged.addListener(resolve);
        void local.set({ held: Math.random() });
      });
      return gate;
    });
    return () => gate.evaluate(({ resolve }) => resolve());
  }
}
