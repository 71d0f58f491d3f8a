import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import * as m from "../support/markup";
import { builtModel } from "../support/model";
import { expect, expectStates, TEXTS, test } from "../support/test";

const { INSULT, ADVERT, FRIENDLY, OTHER_FRIENDLY, WATCH, TIMELINE } = m;

test("the popup counts, and its switches apply at once", async ({ tirai }) => {
  const other = await tirai.open(TIMELINE, m.timeline(m.post(INSULT)));
  const page = await tirai.open(WATCH, m.watch(INSULT, ADVERT, FRIENDLY));
  const popup = await tirai.popup(page);
  const flip = (name: string): Promise<void> =>
    popup.getByRole("switch", { name, exact: true }).click();
  await expect(popup.locator(".tally")).toHaveText("2 comments hidden on this page");
  await expect(popup.locator("#judge")).toContainText("Judged on this device");
  await expect(popup.getByRole("button", { name: "Scan this page" })).toBeHidden();
  await expect.poll(() => tirai.badge(page)).toBe("2");

  await flip("Gambling ad");
  await expectStates(page, "blurred", "clear", "clear");
  await expect(popup.locator("#count")).toHaveText("1");
  await flip("Gambling ad");
  await flip("Hate speech");
  await flip("Abusive");
  await expectStates(page, "clear", "blurred", "clear");
  await flip("Abusive");

  await flip("YouTube");
  await expectStates(page, "clear", "clear", "clear");
  await expectStates(other, "blurred");
  await expect(popup.locator("#summary")).toHaveText("Tirai is off on YouTube.");
  await expect.poll(() => tirai.badge(page)).toBe("");
  await flip("YouTube");
  await expectStates(page, "blurred", "blurred", "clear");

  await flip("Tirai is on");
  await expectStates(page, "clear", "clear", "clear");
  await expectStates(other, "clear");
  await expect(page.locator("tirai-bar, [inert], [aria-hidden]")).toHaveCount(0);
});

test("the sensitivity changes which comments are blurred", async ({ tirai }) => {
  const model = await builtModel();
  const words = "anjir anjing bangsat sialan kampret tai bego gila norak lebay".split(" ");
  const texts = words.flatMap((word) =>
    ["keren banget", "macet lagi", "amat sih", "lu", "juga ya"].map((rest) => `${word} ${rest}`),
  );
  const lenient = await model.classify(texts, "lenient");
  const strict = await model.classify(texts, "strict");
  const borderline = texts.find((_, index) => strict[index]!.length && !lenient[index]!.length);
  expect(borderline).toBeDefined();

  const page = await tirai.open(WATCH, m.watch(borderline!, FRIENDLY));
  const popup = await tirai.popup(page);
  await popup.getByRole("radio", { name: "Strict" }).check();
  await expectStates(page, "blurred", "clear");
  await popup.getByRole("radio", { name: "Lenient" }).check();
  await expectStates(page, "clear", "clear");
});

test("collapsing takes the text out of the page until it is revealed", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch(INSULT, FRIENDLY));
  await (await tirai.popup(page)).getByRole("radio", { name: "Collapse" }).check();
  await expect(page.locator(TEXTS).first()).toBeHidden();
  await expect(page.locator(TEXTS).last()).toBeVisible();
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.locator(TEXTS).first()).toBeVisible();
});

test("own words and trusted authors apply as they are typed", async ({ tirai }) => {
  const page = await tirai.open(
    TIMELINE,
    m.timeline(
      m.post(OTHER_FRIENDLY),
      m.post("goblok"),
      m.post(m.OTHER_INSULT, { handle: "Teman", extra: m.quote(m.OTHER_INSULT) }),
      m.post(m.OTHER_INSULT, { handle: "peniru", name: "@teman" }),
    ),
  );
  await expectStates(page, "clear", "blurred", "blurred", "blurred", "blurred");
  const options = await tirai.openOwn("options.html");
  await options.getByLabel("Blocked words").fill("bocoran\nilmunya");
  await options.getByLabel("Allowed words").fill("goblok");
  await options.getByLabel("Trusted authors").fill("@teman");
  await expectStates(page, "blurred", "clear", "clear", "blurred", "blurred");
  await expect(page.getByRole("button", { name: "Blocked word Show" })).toBeVisible();

  await expect.poll(() => tirai.badge(page)).toBe("3");
  await options.getByRole("switch", { name: "Show the count" }).uncheck();
  await expect.poll(() => tirai.badge(page)).toBe("");
  await options.reload();
  await expect(options.getByLabel("Blocked words")).toHaveValue("bocoran\nilmunya");
});

test("the language changes on the extension's pages and on the sites", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch(INSULT));
  const options = await tirai.openOwn("options.html");
  await options.getByRole("radio", { name: "Indonesia" }).check();
  await expect(options).toHaveTitle("Pengaturan Tirai");
  await expect(page.getByRole("button", { name: /(kebencian|Kasar) Tampilkan/ })).toBeVisible();
});

test("the first-run page judges its examples and what the user types", async ({ tirai }) => {
  const page = await tirai.openOwn("welcome.html");
  const blurred = page.locator("[data-tirai=blurred]");
  await expect(blurred).toHaveText([/goblok/, /maxwin/]);
  await page.getByLabel("Try a comment").fill(m.OTHER_INSULT);
  await expect(blurred).toHaveText([/goblok/, /maxwin/, m.OTHER_INSULT]);
});

test("the pages pass axe-core, in light and dark, and fit a phone", async ({ tirai }) => {
  const axe = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
  await tirai.set({
    language: "id",
    corrections: [{ text: `<img src=x> ${"a".repeat(300)}`, site: "x", sent: false }],
  });
  for (const path of ["popup.html", "options.html", "welcome.html"]) {
    const page = await tirai.openOwn(path);
    await page.setViewportSize({ width: 360, height: 700 });
    await expect(page.locator("[data-t]:empty, [data-tirai=pending], main img")).toHaveCount(0);
    await page.evaluate(axe);
    for (const colorScheme of ["light", "dark"] as const) {
      await page.emulateMedia({ colorScheme });
      const found = await page.evaluate(
        "axe.run().then((r) => r.violations.map((v) => v.id + ' ' + v.nodes[0].html))",
      );
      expect(found, `${path}, ${colorScheme}`).toEqual([]);
    }
    expect(
      await page.evaluate(() => document.documentElement.scrollWidth),
      path,
    ).toBeLessThanOrEqual(360);
  }
});
