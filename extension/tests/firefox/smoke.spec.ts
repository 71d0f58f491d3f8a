import { join } from "node:path";
import { expect, test } from "@playwright/test";
import puppeteer, { type Browser, type Page } from "puppeteer-core";
import { DIST } from "../../scripts/paths";
import { html } from "../support/markup";
import { firefoxPath } from "../support/programs";
import { startServer } from "../support/server";
import { SURFACES } from "../support/surfaces";
import { TEXTS } from "../support/test";

let browser: Browser;

test.beforeAll(async () => {
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: firefoxPath(),
    timeout: 90_000,
    extraPrefsFirefox: {
      // No name resolves, so nothing leaves this computer.
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "extensions.webextOptionalPermissionPrompts": false,
    },
  });
  await browser.installExtension(join(DIST, "firefox"));
});

test.afterAll(() => browser.close());

/** Puppeteer is not told the address of an extension's page, so each page is asked. */
async function ownPage(path: string): Promise<Page> {
  let found: Page | undefined;
  await expect(async () => {
    for (const page of await browser.pages()) {
      const ready = await page.evaluate(
        `location.pathname === "/${path}" && !document.querySelector("[data-t]:empty") && document.readyState === "complete"`,
      );
      if (ready) found = page;
    }
    expect(found).toBeDefined();
  }).toPass();
  return found!;
}

test("in Firefox, insults are blurred on YouTube and X and can be revealed", async () => {
  await ownPage("welcome.html");
  const page = await browser.newPage();
  const bodies = new Map([
    SURFACES["a watch page with nested replies"]!,
    SURFACES["an X timeline"]!,
  ]);
  await page.setRequestInterception(true);
  page.on("request", (request) => {
    const body = bodies.get(request.url());
    const answered = body
      ? request.respond({ contentType: "text/html", body: html(body) })
      : request.abort();
    answered.catch(() => {});
  });
  const states = (): Promise<string[]> =>
    page.$$eval(TEXTS, (all) =>
      all.map(
        (text) => `${text.getAttribute("data-tirai")} ${getComputedStyle(text).filter.slice(0, 4)}`,
      ),
    );
  for (const url of bodies.keys()) {
    await page.goto(url);
    await expect.poll(states).toEqual(["blurred blur", "null none", "blurred blur"]);
    await page.click("tirai-bar button");
    await expect.poll(states).toEqual(["null none", "null none", "blurred blur"]);
  }
  await page.close();
});

test("in Firefox, a server on plain http connects, with consent to send it comments", async () => {
  const server = await startServer();
  try {
    await (await ownPage("welcome.html")).evaluate(
      () => void setTimeout(() => location.assign("options.html")),
    );
    const options = await ownPage("options.html");
    await options.$eval(
      "input#address",
      (input, value) => void Object.assign(input, { value }),
      server.origin,
    );
    await options.click("#connect");
    await expect
      .poll(() => options.evaluate("chrome.storage.local.get('server')"))
      .toMatchObject({ server: { origin: server.origin } });
    expect(await options.evaluate("chrome.permissions.getAll()")).toMatchObject({
      data_collection: ["websiteContent"],
    });
  } finally {
    await server.stop();
  }
});
