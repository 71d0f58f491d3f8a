// Brings parts of a page up to date without losing focus, open menus or what was typed.

const KEPT_ATTRIBUTES = new Set(["open", "data-shown"]);
const LEAST_PAUSE = 700;

/** Make `old` look like `fresh`. Elements with the same id stay the same elements. */
export function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeType !== Node.ELEMENT_NODE) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  if (old.dataset.marked && old.textContent === fresh.textContent) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (KEPT_ATTRIBUTES.has(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const unused = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const place = unused.findIndex((n) => n.nodeName === child.nodeName && n.id === child.id);
    if (place < 0) return child;
    const [match] = unused.splice(place, 1);
    morph(match, child);
    return match;
  });
  for (const node of unused) node.remove();
  // Moving an element takes its focus, so the others are moved around the one that has it.
  children.forEach((child, place) => {
    while (old.childNodes[place] !== child) {
      if (child.contains(document.activeElement)) old.append(old.childNodes[place]);
      else old.insertBefore(child, old.childNodes[place] ?? null);
    }
  });
}

/** The answer's text. While the server cannot be reached, the page says so and this is null. */
export async function ask(address, options) {
  let text = null;
  try {
    const response = await fetch(address, options);
    if (response.status === 401) location.reload();
    text = await response.text();
  } catch {}
  document.getElementById("offline").hidden = text !== null;
  return text;
}

export const parse = (html) => new DOMParser().parseFromString(html ?? "", "text/html");

/** Highlight the driving words of the comments that are open. */
export async function markWords() {
  for (const said of document.querySelectorAll("[data-words]")) {
    if (said.dataset.marked || !said.offsetParent) continue;
    said.dataset.marked = "yes";
    const marked = parse(await ask(said.dataset.words)).querySelector(".said");
    if (marked?.textContent === said.textContent) said.replaceChildren(...marked.childNodes);
  }
}

/** Run `step` again and again while the tab is seen, resting `rest` times as long as it took. */
export async function repeat(step, rest) {
  for (let taken = 0; ;) {
    await new Promise((resume) => setTimeout(resume, Math.max(LEAST_PAUSE, rest * taken)));
    const began = performance.now();
    if (!document.hidden) await step();
    taken = Math.min(performance.now() - began, 1000);
  }
}
