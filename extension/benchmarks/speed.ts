/** Times the built extension in Chromium, on real comments from TIRAI_CORPORA: `npm run benchmark`. */

import { execFileSync } from "node:child_process";
import { loadavg } from "node:os";
import { join } from "node:path";
import type { CDPSession, Page } from "@playwright/test";
import { EXTENSION } from "../scripts/paths";
import { Browser } from "../tests/support/browser";
import * as m from "../tests/support/markup";
import { pythonPath } from "../tests/support/programs";

const BATCH = 20;
const CHAT = "https://www.youtube.com/live_chat?v=abcdefghijk";
/** YouTube keeps this many chat messages in the page. */
const CHAT_KEPT = 250;

const corpora = process.env.TIRAI_CORPORA;
if (!corpora)
  throw new Error("Set TIRAI_CORPORA to the folder that `tirai corpora download` fills.");
const reference = join(EXTENSION, "tests/support/reference.py");
const rows: { text: string }[] = JSON.parse(
  execFileSync(pythonPath(), [reference, corpora], { encoding: "utf8", maxBuffer: 2 ** 28 }),
);
const texts = rows.map(({ text }) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;"));
const slice = (batch: number, size = BATCH): string[] =>
  texts.slice(batch * size, (batch + 1) * size);

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;
const spread = (values: number[]): string =>
  `median ${percentile(values, 0.5).toFixed(0)} ms, 95th percentile ${percentile(values, 0.95).toFixed(0)} ms`;

/** Adds comments, and returns the milliseconds until none of them is veiled. */
function add(page: Page, parent: string, markup: string, kept = Infinity): Promise<number> {
  return page.evaluate(
    async ({ parent, markup, kept }) => {
      const list = document.querySelector(parent)!;
      const start = await new Promise<number>((resolve) => {
        requestAnimationFrame(() =>
          setTimeout(() => {
            list.insertAdjacentHTML("beforeend", markup);
            while (list.childElementCount > kept) list.firstElementChild!.remove();
            resolve(performance.now());
          }),
        );
      });
      while (list.querySelector("[data-tirai=pending]")) {
        await new Promise((resolve) => {
          new MutationObserver((_, observer) => resolve(observer.disconnect())).observe(list, {
            subtree: true,
            attributeFilter: ["data-tirai"],
          });
        });
      }
      return performance.now() - start;
    },
    { parent, markup, kept },
  );
}

/** The most processor time that one task of the page's main thread spends in scripts during `work`. */
async function longestScript(session: CDPSession, work: () => Promise<unknown>): Promise<number> {
  const events: {
    name: string;
    pid: number;
    tid: number;
    ts: number;
    dur: number;
    tdur?: number;
    args?: { data?: { url?: string } };
  }[] = [];
  session.on("Tracing.dataCollected", ({ value }) => events.push(...(value as never[])));
  await session.send("Tracing.start", {
    categories: "devtools.timeline,v8.execute,disabled-by-default-devtools.timeline",
  });
  await work();
  const complete = new Promise((resolve) => session.once("Tracing.tracingComplete", resolve));
  await session.send("Tracing.end");
  await complete;
  const main = events.find(({ args }) => args?.data?.url?.endsWith("/content.js"))!;
  const own = events.filter(({ pid, tid }) => pid === main.pid && tid === main.tid);
  const scripts = own.filter(({ name }) => ["FunctionCall", "RunMicrotasks"].includes(name));
  const ours = scripts.filter(
    ({ name, args }) => name === "RunMicrotasks" || args?.data?.url?.endsWith("/content.js"),
  );
  return Math.max(...ours.map(({ tdur = 0 }) => tdur)) / 1000;
}

async function heapOfPage(session: CDPSession): Promise<string> {
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize } = await session.send("Runtime.getHeapUsage");
  const { nodes } = await session.send("Memory.getDOMCounters");
  return `${(usedSize / 1e6).toFixed(1)} MB, ${nodes} nodes`;
}

/** The service worker's heap and buffers. Playwright has no session for it, so this goes by a page's. */
async function heapOfWorker(session: CDPSession): Promise<string> {
  const { targetInfos } = await session.send("Target.getTargets");
  const { targetId } = targetInfos.find(({ type }) => type === "service_worker")!;
  const { sessionId } = await session.send("Target.attachToTarget", { targetId, flatten: false });
  const call = (
    id: number,
    method: string,
  ): Promise<{ usedSize: number; backingStorageSize: number }> =>
    new Promise((resolve) => {
      session.on("Target.receivedMessageFromTarget", (received) => {
        const reply = JSON.parse(received.message);
        if (received.sessionId === sessionId && reply.id === id) resolve(reply.result);
      });
      void session.send("Target.sendMessageToTarget", {
        sessionId,
        message: JSON.stringify({ id, method }),
      });
    });
  await call(1, "HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await call(2, "Runtime.getHeapUsage");
  await session.send("Target.detachFromTarget", { sessionId });
  return `${((usedSize + backingStorageSize) / 1e6).toFixed(1)} MB`;
}

// Else Playwright records every file that the worker loads, which slows its start.
process.env.PLAYWRIGHT_DISABLE_SERVICE_WORKER_NETWORK = "1";
const tirai = await Browser.launch();
console.log(`Load average ${loadavg()[0]!.toFixed(1)}`);

const page = await tirai.open(m.WATCH, m.watch());
const system = await tirai.context.browser()!.newBrowserCDPSession();

/** Milliseconds that all of Chromium's processes have run, which other programs hardly change. */
async function processorTime(): Promise<number> {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + cpuTime * 1000, 0);
}

async function timeBatches(
  name: string,
  first: number,
  count: number,
  prepare?: () => Promise<void>,
): Promise<void> {
  const times = [];
  const before = await processorTime();
  for (let batch = first; batch < first + count; batch++) {
    await prepare?.();
    times.push(await add(page, "#contents", m.threads(...slice(batch)), 200));
  }
  const each = ((await processorTime()) - before) / count;
  console.log(
    `${BATCH} new comments, ${name}: ${spread(times)}; ${each.toFixed(0)} ms of processor time`,
  );
}

await timeBatches("warm", 0, 200);
await timeBatches("service worker stopped", 200, 20, () => tirai.stopWorker());

const session = await tirai.context.newCDPSession(page);
const longest = await longestScript(session, async () => {
  await add(page, "#contents", m.threads(...slice(3, 2000)));
  for (const change of [{ style: "collapse" }, { enabled: false }, { enabled: true }] as const) {
    await tirai.set(change);
    await page.waitForTimeout(3000);
  }
});
console.log(
  `Longest task of ours, 2,000 comments at once, then off and on: ${longest.toFixed(0)} ms`,
);
await tirai.reset();

const chat = await tirai.open(CHAT, m.chat());
const chatSession = await tirai.context.newCDPSession(chat);
for (let batch = 0; batch < texts.length / BATCH; batch++) {
  await add(
    chat,
    "#items",
    slice(batch)
      .map((text) => m.chatMessage(text))
      .join(""),
    CHAT_KEPT,
  );
  const count = (batch + 1) * BATCH;
  if (count % 2500) continue;
  console.log(
    `Live chat, ${count} messages: page ${await heapOfPage(chatSession)}; worker ${await heapOfWorker(chatSession)}`,
  );
}
console.log(`Load average ${loadavg()[0]!.toFixed(1)}`);
await tirai.context.close();
