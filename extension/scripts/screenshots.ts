/** Redraws the pictures of the extension in docs/images, from the built extension. */

import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { Browser } from "../tests/support/browser";
import { WATCH } from "../tests/support/markup";
import { PROJECT } from "./paths";
import { SHOWCASE } from "./showcase";

const path = (name: string): string => join(PROJECT, "docs/images", `${name}.png`);
const settled = (page: Page): Promise<void> =>
  expect(page.locator("[data-tirai=pending], [data-t]:empty")).toHaveCount(0);

const tirai = await Browser.launch({ deviceScaleFactor: 1.5 });

const page = await tirai.open(WATCH, SHOWCASE);
await page.setViewportSize({ width: 1040, height: 580 });
await settled(page);
const popup = await tirai.popup(page);
await popup.bringToFront();
const picture = await popup.locator("body").screenshot();
await page.bringToFront();
await page.evaluate(async (data) => {
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${data}` });
  image.style.cssText = `position: fixed; top: 24px; right: 28px; width: 360px; border-radius: 12px;
    box-shadow: 0 0 0 1px #0002, 0 12px 36px #0004`;
  await document.body.appendChild(image).decode();
}, picture.toString("base64"));
await page.screenshot({ path: path("extension") });

await tirai.set({ language: "id" });
const welcome = await tirai.openOwn("welcome.html");
await welcome.setViewportSize({ width: 1100, height: 640 });
await welcome.emulateMedia({ colorScheme: "dark" });
await settled(welcome);
await welcome.screenshot({ path: path("extension-welcome"), fullPage: true });

await tirai.context.close();
