/** With a server connected: the real API and the shipped model, and stand-ins for broken ones. */

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import * as m from "../support/markup";
import { type Server, startServer } from "../support/server";
import { append, expect, expectStates, test } from "../support/test";

const { INSULT, OTHER_INSULT, FRIENDLY, OTHER_FRIENDLY, WATCH, TIMELINE } = m;
/** Harmless to the model, so that only the server's rule can blur it. */
const SPOILER = "ada bocoran episode depan";

let server: Server;

test.beforeAll(async () => {
  server = await startServer();
  await server.call("/v1/rules", { kind: "blocked_word", value: "bocoran" });
  await server.call("/v1/rules", { kind: "trusted_author", value: "@teman" });
});

test.afterAll(() => server.stop());

test("the API gives the verdicts on YouTube and X, with the owner's rules", async ({ tirai }) => {
  const options = await tirai.connect(server.origin);
  await expect(options.locator("#disconnect")).toBeVisible();
  const texts = [INSULT, FRIENDLY, SPOILER];
  const pages = [
    await tirai.open(WATCH, m.section(m.threads(...texts) + m.thread(m.comment(INSULT, "@teman")))),
    await tirai.open(
      TIMELINE,
      m.timeline(...texts.map((text) => m.post(text)), m.post(INSULT, { handle: "teman" })),
    ),
  ];
  for (const page of pages) {
    // On a busy computer the device may step in for the server, so a page gets several tries.
    await expect(async () => {
      await options.reload();
      await expect(options.locator("#judge")).toContainText("by your server", { timeout: 5000 });
      await page.reload();
      await expect(page.locator("tirai-bar")).toHaveText([/Hate|Abusive/, /Server rule/], {
        timeout: 5000,
      });
    }).toPass();
    await expectStates(page, "blurred", "clear", "blurred", "clear");
  }

  await options.getByRole("button", { name: "Disconnect" }).click();
  for (const page of pages) await expectStates(page, "blurred", "clear", "clear", "blurred");
  await expect.poll(() => tirai.allowedOrigins()).not.toContain("http://127.0.0.1/*");
});

test("a wrong key, the owner's key and a wrong address are refused, each with its reason", async ({
  tirai,
}) => {
  const options = await tirai.connect(server.origin, "tirai_wrong");
  const problem = options.locator("#server-problem");
  const connect = options.getByRole("button", { name: "Connect", exact: true });
  await expect(problem).toContainText("valid key");
  await options.getByLabel("Key", { exact: true }).fill(server.ownerKey);
  await connect.click();
  await expect(problem).toContainText("owner's key");
  await options.getByLabel("Address").fill("not an address");
  await connect.click();
  await expect(problem).toContainText("not a web address");
  expect((await tirai.stored()).server).toBeUndefined();
  expect(await tirai.allowedOrigins()).not.toContain("http://127.0.0.1/*");
});

test("“Scan this page” stores the comments, even those scrolled past, and opens the report", async ({
  tirai,
}) => {
  await tirai.connect(server.origin, server.submitKey);
  await (await tirai.context.newPage()).goto(server.loginLink);
  const scans: [url: string, body: string, more: string, ids: string[]][] = [
    [
      WATCH,
      m.section(m.thread(m.comment(INSULT, "@budi", "Ugx1"))),
      m.thread(m.comment(FRIENDLY, "@sari", "Ugx2")),
      ["Ugx1", "Ugx2"],
    ],
    [TIMELINE, m.timeline(m.post(INSULT, { id: 1 })), m.post(FRIENDLY, { id: 2 }), ["1", "2"]],
  ];
  for (const [url, body, more, ids] of scans) {
    const page = await tirai.open(url, body);
    await expectStates(page, "blurred");
    if (url === TIMELINE)
      await page.locator("#contents").evaluate((list) => list.replaceChildren());
    await append(page, more);
    const popup = await tirai.popup(page);
    const opened = tirai.context.waitForEvent("page");
    await popup.getByRole("button", { name: "Scan this page" }).click();
    const report = await opened;
    await report.waitForURL(/\/scans\/\d+$/);
    const exported = (): Promise<unknown> =>
      server.lines(`/v1${new URL(report.url()).pathname}/export?format=jsonl`);
    await expect.poll(exported).toMatchObject([
      { id: ids[0], text: INSULT, flagged: true },
      { id: ids[1], text: FRIENDLY, flagged: false },
    ]);
  }
});

test("a scan says so when it lacks comments or a key", async ({ tirai }) => {
  await tirai.connect(server.origin);
  const page = await tirai.open(WATCH, m.watch());
  const popup = await tirai.popup(page);
  await popup.getByRole("button", { name: "Scan this page" }).click();
  await expect(popup.locator("#scan-problem")).toContainText("No comments");
  await append(page, m.threads(FRIENDLY));
  await popup.getByRole("button", { name: "Scan this page" }).click();
  await expect(popup.locator("#scan-problem")).toContainText("needs a submit key");
});

test("a correction reaches the server only on the user's click", async ({ tirai }) => {
  const corrections = (): Promise<unknown[]> => server.lines("/v1/corrections/export?format=jsonl");
  await tirai.connect(server.origin, server.submitKey);
  const page = await tirai.open(WATCH, m.watch(OTHER_INSULT));
  await page.getByRole("button", { name: "Show" }).click();
  await page.getByRole("button", { name: "This was wrong" }).click();
  const send = page.getByRole("button", { name: "Send to my server" });
  await expect(send).toBeVisible();
  expect(await corrections()).toEqual([]);
  await send.click();
  await expect(page.getByRole("button", { name: "Sent" })).toBeVisible();
  expect(await corrections()).toMatchObject([{ text: OTHER_INSULT }]);
});

test("the device takes over from a server that hangs, fails or talks nonsense", async ({
  tirai,
}) => {
  const faults: [RequestListener, string][] = [
    [() => {}, "cannot be reached"],
    [
      (_, response) => response.writeHead(503).end('{"error": {"message": "No model."}}'),
      "No model.",
    ],
    [(_, response) => response.end("<h1>Log in to the Wi-Fi</h1>"), "not answer like"],
    [(_, response) => response.end('{"results": [null]}'), "not answer like"],
  ];
  let behave: RequestListener = (_, response) => response.end('{"scope": "classify"}');
  const standIn = createServer((request, response) => behave(request, response)).listen(
    0,
    "127.0.0.1",
  );
  await once(standIn, "listening");
  const origin = `http://127.0.0.1:${(standIn.address() as AddressInfo).port}`;
  await tirai.connect(origin);
  for (const [fault, words] of faults) {
    behave = fault;
    await tirai.set({ server: { origin, key: String(Math.random()), canSubmit: false } });
    const page = await tirai.open(WATCH, m.watch(INSULT, FRIENDLY));
    await expectStates(page, "blurred", "clear");
    await expect((await tirai.popup(page)).locator("#judge")).toContainText(words);
    await tirai.reset();
  }
  standIn.close().closeAllConnections();
});

test("the device takes over when the server stops, and the popup says so", async ({ tirai }) => {
  await tirai.connect(server.origin);
  const page = await tirai.open(WATCH, m.watch(INSULT));
  await expectStates(page, "blurred");
  await server.stop();
  await append(page, m.threads(OTHER_FRIENDLY, OTHER_INSULT));
  await expectStates(page, "blurred", "clear", "blurred");
  await expect((await tirai.popup(page)).locator("#judge")).toHaveText(
    "The server cannot be reached. This device is judging instead.",
  );
});
