import { join } from "node:path";
import { expect, test } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { DIST } from "../../scripts/paths";
import { html } from "../support/markup";
import { firefoxPath } from "../support/programs";
import { SURFACES } from "../support/surfaces";
import { TEXTS } from "../support/test";

test("in Firefox, insults are blurred on YouTube and X and can be revealed", async () => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: firefoxPath(),
    timeout: 90_000,
    // No name resolves, so nothing leaves this computer.
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });
  try {
    await browser.installExtension(join(DIST, "firefox"));
    const page = await browser.newPage();
    const bodies = new Map([
      SURFACES["a watch page with nested replies"]!,
      SURFACES["an X timeline"]!,
    ]);
    await page.setRequestInterception(true);
    page.on("request", (request) => {
      const body = bodies.get(request.url());
      void (
        body ? request.respond({ contentType: "text/html", body: html(body) }) : request.abort()
      ).catch(() => {});
    });
    const states = (): Promise<string[]> =>
      page.$$eval(TEXTS, (all) =>
        all.map(
          (text) =>
            `${text.getAttribute("data-tirai")} ${getComputedStyle(text).filter.slice(0, 4)}`,
        ),
      );
    for (const url of bodies.keys()) {
      await page.goto(url);
      await page.bringToFront();
      await expect.poll(states).toEqual(["blurred blur", "null none", "blurred blur"]);
      await page.click("tirai-bar button");
      await expect.poll(states).toEqual(["null none", "null none", "blurred blur"]);
    }
  } finally {
    await browser.close();
  }
});
