import { originOf, permissionFor } from "../address";
import type { Translate } from "../i18n";
import { ask } from "../messages";
import { Problem } from "../problem";
import { type Correction, type Server, save } from "../settings";
import { choice, labels, list, sensitivity, showSettings, toggle } from "./controls";
import { byId, create, explain, render, say, showJudge } from "./page";

const address = byId<HTMLInputElement>("address");
const key = byId<HTMLInputElement>("key");
let shownOrigin: string | undefined;

/** Runs `action`, and shows in `notice` why it failed. */
async function attempt(notice: string, t: Translate, action: () => Promise<void>): Promise<void> {
  say(byId(notice), "");
  await action().catch((error) => say(byId(notice), explain(error, t)));
}

/** Gives back the permission for `origin`, unless the server still connected needs it. */
async function release(origin: string, connected?: string): Promise<void> {
  const permission = permissionFor(origin);
  if (!connected) await chrome.permissions.remove(permission);
  else if (permissionFor(connected).origins?.[0] !== permission.origins?.[0]) {
    await chrome.permissions.remove({ origins: permission.origins });
  }
}

async function connect(current: Server | null): Promise<void> {
  const origin = originOf(address.value);
  // Browsers grant this only in direct answer to the click, so nothing may be awaited before it.
  if (!(await chrome.permissions.request(permissionFor(origin)))) throw new Problem("noPermission");
  const kept = origin === current?.origin ? current.key : "";
  try {
    await ask("connect", { origin, key: key.value.trim() || kept });
  } catch (error) {
    await release(origin, current?.origin);
    throw error;
  }
  address.value = origin;
  key.value = "";
  if (current) await release(current.origin, origin);
}

async function disconnect({ origin }: Server): Promise<void> {
  await save({ server: null });
  await release(origin);
}

function correctionRow({ text, sent }: Correction, canSend: boolean, t: Translate): HTMLElement {
  const button = (label: string, call: "sendCorrection" | "forgetCorrection"): HTMLElement =>
    create(
      "button",
      { onclick: () => attempt("correction-problem", t, () => ask(call, text)) },
      label,
    );
  const actions = create("div", { className: "actions" });
  if (sent) actions.append(create("small", {}, t("sent")));
  else if (canSend) actions.append(button(t("send"), "sendCorrection"));
  actions.append(button(t("forget"), "forgetCorrection"));
  return create("li", {}, create("p", { dir: "auto" }, text), actions);
}

byId("filtering").append(toggle("enabled"), sensitivity(), labels(true));
byId("sites").append(create("div", {}, toggle("youtube"), toggle("x")));
byId("appearance").append(
  choice("style", "blur", "collapse"),
  choice("language", "auto", "id", "en"),
  toggle("badge"),
);
byId("rules").append(list("blockedWords"), list("allowedWords"), list("trustedAuthors"));

render((stored, t) => {
  const { server, corrections } = stored;
  showSettings(stored);
  byId("no-corrections").hidden = corrections.length > 0;
  byId("corrections").replaceChildren(
    ...corrections.map((correction) => correctionRow(correction, server?.canSubmit ?? false, t)),
  );
  if (server && server.origin !== shownOrigin) address.value = server.origin;
  shownOrigin = server?.origin;
  key.placeholder = server?.key ? "••••••••" : "";
  byId("disconnect").hidden = !server;
  byId("disconnect").onclick = () =>
    server && attempt("server-problem", t, () => disconnect(server));
  byId("server").onsubmit = (event) => {
    event.preventDefault();
    void attempt("server-problem", t, () => connect(server));
  };
  void showJudge(byId("judge"), server, t);
});
