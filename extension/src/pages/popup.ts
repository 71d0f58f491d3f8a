import type { Translate } from "../i18n";
import { ask, type PageState } from "../messages";
import type { Stored } from "../settings";
import { choice, group, labels, sensitivity, showSettings, toggle } from "./controls";
import { byId, explain, render, say, showJudge } from "./page";

const FOLLOW_MS = 300;
const SITES = { origins: chrome.runtime.getManifest().host_permissions };

const [tab] = await chrome.tabs.query({ active: true, currentWindow: true });
const tabId = tab?.id ?? chrome.tabs.TAB_ID_NONE;
let following: ReturnType<typeof setInterval> | undefined;

function summary(page: PageState | null, stored: Stored, t: Translate): [string, string] {
  if (!stored.enabled) return ["", t("off")];
  if (!page) return ["", t("elsewhere")];
  if (!stored[page.site]) return ["", t("offHere", t(page.site))];
  return [String(page.hidden), t(page.hidden === 1 ? "hiddenOne" : "hiddenMany")];
}

async function showPage(stored: Stored, t: Translate): Promise<void> {
  const page = await ask("tabState", tabId);
  const [count, words] = summary(page, stored, t);
  say(byId("count"), count);
  say(byId("summary"), words);
  byId("unreadable").hidden = !page?.unreadable;
  byId("scan").hidden = !page || !stored.server;
  byId("no-access").hidden = page !== null || (await chrome.permissions.contains(SITES));
}

async function scan(t: Translate): Promise<void> {
  const button = byId<HTMLButtonElement>("scan");
  button.disabled = true;
  say(byId("scan-problem"), "");
  await ask("scanTab", tabId).catch((error) => say(byId("scan-problem"), explain(error, t)));
  button.disabled = false;
}

const sites = group("sites", toggle("youtube"), toggle("x"));
const columns = Object.assign(document.createElement("div"), { className: "columns" });
columns.append(labels(false), sites);
byId("top").append(toggle("enabled"));
byId("controls").append(sensitivity(), columns, choice("style", "blur", "collapse"));
byId("options").onclick = () => chrome.runtime.openOptionsPage();
byId("allow").onclick = () => chrome.permissions.request(SITES);

render((stored, t) => {
  showSettings(stored);
  document.body.classList.toggle("off", !stored.enabled);
  byId("scan").onclick = () => scan(t);
  void showJudge(byId("judge"), stored.server, t);
  void showPage(stored, t);
  clearInterval(following);
  following = setInterval(showPage, FOLLOW_MS, stored, t);
});
