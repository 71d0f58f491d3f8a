/** The browser stops this script when idle, so whatever must last is in `chrome.storage`. */

import { answer, type BackgroundCalls } from "../messages";
import { STORAGE_FORMAT } from "../settings";
import { correct, forgetCorrection, sendCorrection } from "./corrections";
import { deviceModel } from "./device";
import { judge } from "./judge";
import { checkServer, connect, submitPage } from "./server";
import { enterOpenTabs, forgetTab, frameChanged, tabPage, tabState } from "./tabs";

answer<BackgroundCalls>({
  judge,
  frameChanged: (_, sender) => frameChanged(sender),
  loadModel: async () => void (await deviceModel()),
  tabState,
  connect,
  checkServer,
  scanTab: async (tabId) => {
    await chrome.tabs.create({ url: await submitPage(await tabPage(tabId)) });
  },
  correct,
  forgetCorrection,
  sendCorrection,
});

chrome.tabs.onRemoved.addListener(forgetTab);

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  if (reason !== "install") return;
  await chrome.storage.local.set({ format: STORAGE_FORMAT });
  await chrome.tabs.create({ url: "welcome.html" });
});

// Session storage is emptied by an install, an update, and being switched off and on again.
void chrome.storage.session.get("started").then(async ({ started }) => {
  if (started) return;
  await chrome.storage.session.set({ started: true });
  await enterOpenTabs();
});
