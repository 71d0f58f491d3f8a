/** The content script: runs in every YouTube and X frame, before the page's own scripts. */

import { answer, ask, type FrameCalls, type PageState } from "../messages";
import { loadSettings, onChange, type Site } from "../settings";
import { HOSTS } from "./adapters";
import { Curtain } from "./curtain";
import { Reader } from "./reader";

/** Sent by a script as it starts, so that one left from before an update makes way. */
const TAKEOVER = "tirai-takeover";
const REPORT_MS = 200;
const WATCH_MS = 1000;
/** How long a script whose extension has gone keeps the page covered for a successor. */
const HANDOVER_MS = 3000;

const orphaned = (): boolean => !chrome.runtime?.id;

function run(site: Site, reader: Reader): void {
  let reportDue = false;
  let reported = "";
  let ended = false;

  const curtain = new Curtain(site, reader, reportSoon);
  const state = (): PageState => ({
    site,
    hidden: curtain.hidden,
    unreadable: curtain.active && reader.unreadable(),
  });

  function reportSoon(): void {
    if (reportDue) return;
    reportDue = true;
    setTimeout(() => {
      reportDue = false;
      // The browser clears a tab's badge when its address changes.
      const now = JSON.stringify([state(), curtain.settings.badge, location.href]);
      if (now !== reported && !ended) report();
      reported = now;
    }, REPORT_MS);
  }

  function report(): void {
    ask("frameChanged").catch(() => {});
  }

  async function refresh(): Promise<void> {
    const settings = await loadSettings();
    if (!ended) curtain.apply(settings);
    reportSoon();
  }

  function end(): void {
    ended = true;
    curtain.stop();
    clearInterval(watch);
    if (!orphaned()) stopAnswering();
  }

  const stopAnswering = answer<FrameCalls>({
    state,
    page: () => ({ site, url: location.href, title: document.title, comments: curtain.comments() }),
  });
  const watch = setInterval(() => {
    if (orphaned()) setTimeout(end, HANDOVER_MS);
    else if (!document.hidden) reportSoon();
  }, WATCH_MS);

  document.dispatchEvent(new Event(TAKEOVER));
  document.addEventListener(TAKEOVER, end, { once: true });
  addEventListener("pagehide", report);
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    reported = "";
    void refresh();
  });
  onChange(() => void refresh());

  // Veil first, as the settings take a moment to arrive.
  curtain.start();
  report();
  void refresh().then(() => {
    // The model is then ready by the time the comments are.
    if (curtain.active && self === top) ask("loadModel").catch(() => {});
  });
}

const host = HOSTS[location.hostname];
if (host) run(host.site, new Reader(host.adapters));
