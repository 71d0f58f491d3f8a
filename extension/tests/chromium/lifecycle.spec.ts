import { readFileSync } from "node:fs";
import { Browser } from "../support/browser";
import * as m from "../support/markup";
import { append, expect, expectStates, test } from "../support/test";

const { INSULT, OTHER_INSULT, FRIENDLY, WATCH, TIMELINE } = m;

test("newly installed, it blurs with no set-up and makes no network request", async () => {
  const log = test.info().outputPath("network.json");
  const tirai = await Browser.launch({ args: [`--log-net-log=${log}`] });
  await expectStates(await tirai.open(TIMELINE, m.timeline(m.post(INSULT))), "blurred");
  const page = await tirai.context.newPage();
  const fromPage: string[] = [];
  await page.route(/^https?:/, (route) => {
    fromPage.push(route.request().url());
    return route.fulfill({ contentType: "text/html", body: m.html(m.watch(INSULT, FRIENDLY)) });
  });
  await page.goto(WATCH);
  await expectStates(page, "blurred", "clear");
  await page.getByRole("button", { name: "Show" }).click();
  await page.getByRole("button", { name: "This was wrong" }).click();
  await tirai.popup(page);
  await expect((await tirai.openOwn("options.html")).getByRole("listitem")).toHaveCount(1);
  expect(await tirai.allowedOrigins()).not.toContainEqual(expect.stringMatching(/^http:|\/\/\*/));
  // One request of the test's own, to a name that cannot resolve, proves that the log shows them.
  const control = "https://control.invalid/";
  await (await tirai.worker()).evaluate((url) => fetch(url).catch(() => {}), control);
  await tirai.context.close();

  const { events }: { events: { params?: { initiator?: string; url?: string } }[] } = JSON.parse(
    readFileSync(log, "utf8"),
  );
  const own = events.filter(({ params }) => params?.initiator?.startsWith("chrome-extension:"));
  expect([...new Set(own.map(({ params }) => params?.url))]).toEqual([control]);
  expect(fromPage.filter((url) => !url.endsWith("favicon.ico"))).toEqual([WATCH]);
});

test("it survives its service worker being stopped, even in mid-answer", async () => {
  const tirai = await Browser.launch();
  const page = await tirai.open(WATCH, m.watch(INSULT));
  await expectStates(page, "blurred");
  await tirai.holdVerdicts();
  await append(page, m.threads(FRIENDLY, OTHER_INSULT));
  await tirai.stopWorker();
  await expectStates(page, "blurred", "clear", "blurred");
  await tirai.stopWorker();
  await append(page, m.threads("goblok banget lu"));
  await expectStates(page, "blurred", "clear", "blurred", "blurred");
  await expect.poll(() => tirai.badge(page)).toBe("3");
  await tirai.context.close();
});

test("an open tab goes on working through an update, and is left clean by a removal", async () => {
  const tirai = await Browser.launch();
  await tirai.set({ blockedWords: ["bocoran"] });
  await tirai.manage("developerPrivate.updateProfileConfiguration", { inDeveloperMode: true });
  const page = await tirai.open(WATCH, m.watch(INSULT, FRIENDLY));
  await expectStates(page, "blurred", "clear");
  const oldBar = await page.locator("tirai-bar").elementHandle();

  const updated = tirai.manage("developerPrivate.reload", tirai.id);
  await append(page, m.threads(m.OTHER_FRIENDLY));
  await updated;
  await expect.poll(() => oldBar!.evaluate((bar) => bar.isConnected)).toBe(false);
  await append(page, m.threads("ada bocoran"));
  await expectStates(page, "blurred", "clear", "clear", "blurred");
  await expect(page.locator("[data-tirai]").first()).toHaveCSS("filter", /blur/);
  await expect(page.locator("tirai-bar")).toHaveCount(2);
  await page.getByRole("button", { name: "Show" }).first().click();
  await expectStates(page, "clear", "clear", "clear", "blurred");

  await tirai.manage("management.setEnabled", tirai.id, false);
  await append(page, m.threads(OTHER_INSULT));
  await expectStates(page, "clear", "clear", "clear", "clear", "clear");
  await expect(page.locator("tirai-bar, [inert], [aria-hidden]")).toHaveCount(0);
  await tirai.context.close();
});
