/** What each tab shows. A tab may have several frames with comments, such as a live chat. */

import { askFrame, type FrameCalls, type Page, type PageState } from "../messages";
import { Problem } from "../problem";
import { stored } from "./stored";

const keyOf = (tabId: number, frameId: number | "" = ""): string => `frame:${tabId}:${frameId}`;

async function framesOf(tabId: number): Promise<number[]> {
  const prefix = keyOf(tabId);
  return Object.keys(await chrome.storage.session.get(null))
    .filter((key) => key.startsWith(prefix))
    .map((key) => Number(key.slice(prefix.length)))
    .sort((a, b) => a - b);
}

/** The answers of the frames that are still there, the top frame's first. */
async function askFrames<Name extends keyof FrameCalls>(
  tabId: number,
  name: Name,
): Promise<ReturnType<FrameCalls[Name]>[]> {
  const frames = await framesOf(tabId);
  const replies = await Promise.allSettled(frames.map((frame) => askFrame(tabId, frame, name)));
  return replies.flatMap((reply) =>
    reply.status === "fulfilled" ? [reply.value as ReturnType<FrameCalls[Name]>] : [],
  );
}

export async function tabState(tabId: number): Promise<PageState | null> {
  const frames = await askFrames(tabId, "state");
  if (!frames[0]) return null;
  return {
    site: frames[0].site,
    hidden: frames.reduce((sum, frame) => sum + frame.hidden, 0),
    unreadable: frames.some((frame) => frame.unreadable),
  };
}

export async function tabPage(tabId: number): Promise<Page> {
  const frames = await askFrames(tabId, "page");
  const comments = frames.flatMap((frame) => frame.comments);
  if (!frames[0] || !comments.length) throw new Problem("noComments");
  return { ...frames[0], comments };
}

export async function frameChanged({ tab, frameId }: chrome.runtime.MessageSender): Promise<void> {
  const tabId = tab?.id;
  if (tabId === undefined) return;
  await chrome.storage.session.set({ [keyOf(tabId, frameId)]: true });
  await navigator.locks.request(keyOf(tabId), async () => {
    const [state, { badge }] = await Promise.all([tabState(tabId), stored()]);
    const count = badge && state?.hidden ? String(state.hidden) : "";
    await chrome.action.setBadgeBackgroundColor({ color: "#ffc857" });
    await chrome.action.setBadgeText({ tabId, text: count || (state?.unreadable ? "!" : "") });
  });
}

export async function forgetTab(tabId: number): Promise<void> {
  await chrome.storage.session.remove((await framesOf(tabId)).map((frame) => keyOf(tabId, frame)));
}

/** Starts the content script in tabs that were already open. Firefox does so itself. */
export async function enterOpenTabs(): Promise<void> {
  const [script] = chrome.runtime.getManifest().content_scripts ?? [];
  if (!chrome.scripting || !script) return;
  const tabs = await chrome.tabs.query({ url: script.matches, discarded: false });
  await Promise.allSettled(
    tabs.map(async ({ id }) => {
      const target = { tabId: id!, allFrames: true };
      await chrome.scripting.insertCSS({ target, files: script.css! });
      await chrome.scripting.executeScript({ target, files: script.js!, injectImmediately: true });
    }),
  );
}
