// The review queue: buttons that work in place, new comments as they arrive, and the keyboard.

import { ask, markWords, morph, parse, repeat } from "./live.js";

const MOST_ITEMS = 100;
const TOUCH_HOLD = 5000;

const $ = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const [queue, toast, question, keysOff] = ["#queue", "#toast", "#question", "#keys-off"].map((id) =>
  $(id),
);

let sending = false;
let requests = 0;
let touchedAt = -TOUCH_HOLD;
let unsorted = false;

function countSelected() {
  if (!$("#bulk")) return;
  const picks = all(".pick input");
  const picked = picks.filter((pick) => pick.checked);
  const isWhole = picked.length === picks.length;
  Object.assign($("#all"), { checked: isWhole, indeterminate: !isWhole && picked.length > 0 });
  const everything = $("#everything");
  if (everything && !isWhole) everything.checked = false;
  const counted = everything?.checked ? [everything] : picked;
  const count = counted.reduce((sum, box) => sum + Number(box.dataset.size), 0);
  $("#selected").textContent = count.toLocaleString(document.documentElement.lang);
}

function select(checked) {
  for (const pick of all(".pick input")) pick.checked = checked;
}

queue.addEventListener("change", ({ target }) => {
  if (target.id === "all" || (target.id === "everything" && target.checked)) select(target.checked);
  countSelected();
});

/** While the owner points at the list or has chosen from it, nothing in it may move. */
function isInUse() {
  const touched = performance.now() - touchedAt < TOUCH_HOLD;
  const pointed = matchMedia("(hover: hover)").matches && $("#items:hover");
  return touched || pointed || $(".pick :checked, .menu[open]", queue);
}
// Enter on a checkbox would press its form's first button, which acts on the platform.
queue.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.type === "checkbox") event.preventDefault();
});
queue.addEventListener("touchstart", () => (touchedAt = performance.now()), { passive: true });

function show(fresh, { inPlace = false } = {}) {
  unsorted = inPlace;
  if (inPlace) {
    queue.dataset.stamp = fresh.dataset.stamp;
    if ($("#bulk", fresh)) morph($("#bulk"), $("#bulk", fresh));
    for (const item of all(".item", fresh)) {
      const old = document.getElementById(item.id);
      if (old) morph(old, item);
      else if (all(".item").length < MOST_ITEMS) $("#items")?.append(item);
    }
  } else morph(queue, fresh);
  const queued = $("[data-first-action]", toast);
  if (queued && Number(queued.dataset.firstAction) > Number(fresh.dataset.confirmedAfter)) {
    queued.textContent = queued.dataset.onceDone;
    delete queued.dataset.firstAction;
  }
  markWords();
  countSelected();
}

repeat(async () => {
  if (sending || question.open) return;
  const before = requests;
  const stamp = await ask(queue.dataset.stampUrl);
  if (stamp === null || (stamp === queue.dataset.stamp && (!unsorted || isInUse()))) return;
  const fresh = $("#queue", parse(await ask(queue.dataset.url)));
  if (!fresh || before !== requests) return;
  const hasBadNews = ["#failed", "#delayed"].some((id) => $(id, fresh) && !$(id));
  if (hasBadNews && $("[data-first-action]", toast)) toast.replaceChildren();
  show(fresh, { inPlace: Boolean($("#items") && isInUse()) && !hasBadNews });
}, 2);

async function send(form, button) {
  const items = all(".item");
  const current = items.indexOf(form.closest(".item") ?? document.activeElement.closest(".item"));
  const body = new URLSearchParams(new FormData(form, button));
  const answer = parse(await ask(form.getAttribute("action"), { method: "POST", body }));
  question.close();
  for (const menu of all(".menu[open]")) menu.open = false;
  if ($("#confirmation", answer)) {
    question.replaceChildren($("#confirmation", answer));
    question.showModal();
  } else if ($("#queue", answer)) {
    if (!$("#toast .bad", answer)) select(false);
    toast.replaceChildren(...$("#toast", answer).children);
    show($("#queue", answer));
    const stays = items.slice(Math.max(current, 0)).find((item) => item.isConnected);
    if (current >= 0) (stays ?? all(".item").at(-1))?.focus({ preventScroll: true });
  } else {
    const cause = ($("#error", answer) ?? $("#offline")).textContent;
    const notice = Object.assign(document.createElement("form"), { className: "bad" });
    notice.append(cause);
    toast.replaceChildren(notice);
  }
}

document.addEventListener("submit", async (event) => {
  if (!event.target.closest("#queue, #toast, #question")) return;
  event.preventDefault();
  if (sending) return;
  sending = true;
  requests++;
  try {
    await send(event.target, event.submitter);
  } finally {
    sending = false;
  }
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-dismiss]")) toast.replaceChildren();
  if (event.target.closest("[data-close]")) {
    event.preventDefault();
    question.close();
  }
});

function move(step) {
  const items = all(".item");
  const place = items.indexOf(document.activeElement.closest(".item"));
  items[place < 0 ? 0 : place + step]?.focus();
}

/** A key presses the button that names it: the selection's, or else the current comment's. */
function press(key) {
  const bulk = "acd".includes(key) && $(".pick :checked") && $("#bulk");
  const scope = key === "u" ? toast : bulk || document.activeElement.closest(".item");
  scope?.querySelector(`[data-key="${key}"]`)?.click();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("input:not([type=checkbox]), select, textarea");
  if (keysOff.checked || isTyping || question.open) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
  else if (key === "/") $("#search").focus();
  else if (key === "?") $("#shortcuts").togglePopover();
  else if (/^[oxacdu]$/.test(key) && !event.repeat) press(key);
  else return;
  event.preventDefault();
});

keysOff.checked = Boolean(localStorage.keysOff);
keysOff.addEventListener("change", () => (localStorage.keysOff = keysOff.checked ? "yes" : ""));

// The page may be the answer to a form elsewhere; reloading it must not send that form again.
history.replaceState(null, "", location.href);
countSelected();
if ($("[data-follow]")) location.replace($("[data-follow]").href);
