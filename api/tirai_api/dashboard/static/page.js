// What every page shares.

import { ask, markWords, morph, parse, repeat } from "./live.js";

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
// biome-ignore lint/suspicious/noDocumentCookie: cookieStore is missing on plain HTTP
document.cookie = `tirai_zone=${timeZone}; path=/; max-age=31536000; samesite=lax`;

on("click", "[data-reveal]", (button) => {
  button.parentElement.toggleAttribute("data-shown");
  markWords();
});
on("change", "#unblur", markWords);
on("click", "[data-print]", () => print());
on("change", "[data-submit-on-change] select", (select) => select.form.requestSubmit());

on("click", "[data-copy]", async (button) => {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  if (!navigator.clipboard) return; // plain HTTP on a network: the text is selected, at least
  await navigator.clipboard.writeText(code.textContent);
  button.textContent = button.dataset.copy;
});

// A box for one link that takes a pasted list too.
on("keydown", "[data-enter]", (box, event) => {
  if (event.key !== "Enter" || event.shiftKey) return;
  event.preventDefault();
  box.form.requestSubmit();
});

on("change", "[data-most-bytes]", (input) => {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  input.setCustomValidity(bytes > input.dataset.mostBytes ? input.dataset.tooLarge : "");
  input.reportValidity();
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}
document.addEventListener("click", (event) => closeMenus(event.target));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));

on("submit", "#try", async (form, event) => {
  event.preventDefault();
  const answer = parse(await ask(form.action, { method: "POST", body: new FormData(form) }));
  const error = answer.getElementById("error");
  document.getElementById("verdict").replaceChildren(...(error ? [error] : answer.body.children));
});

// A second click must not start, and pay for, a second scan.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
});

const live = document.getElementById("live");
if (live) {
  repeat(async () => {
    if (!live.hasAttribute("data-live")) return;
    const fresh = parse(await ask(location.href)).getElementById("live");
    if (fresh) morph(live, fresh);
  }, 10);
}
