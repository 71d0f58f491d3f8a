/** The buttons over a hidden comment. The page never hears them being used. */

export const BAR = "tirai-bar";

export interface BarButton {
  name: string;
  /** Shown before the action, in plain weight. */
  note?: string;
  action: string;
  expanded?: boolean;
  /** A button without it is shown as done. */
  press?: () => void;
}

const presses = new WeakMap<Element, (() => void) | undefined>();

function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setAttribute(element: Element, name: string, value: string | null): void {
  if (value === null) element.removeAttribute(name);
  else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

export function createBar(): HTMLElement {
  const bar = document.createElement(BAR);
  // The style sheet overrides this, so the bar goes when a removed extension's sheet does.
  bar.style.display = "none";
  bar.append(document.createElement("span"));
  return bar;
}

/** Changes only what differs, so that the focused button keeps the focus. */
export function fillBar(bar: HTMLElement, buttons: BarButton[]): void {
  const row = bar.firstElementChild!;
  for (const old of row.querySelectorAll("button")) {
    if (!buttons.some(({ name }) => name === old.name)) old.remove();
  }
  for (const [index, { name, note, action, expanded, press }] of buttons.entries()) {
    let button = row.querySelector<HTMLButtonElement>(`[name=${name}]`);
    if (!button) {
      button = Object.assign(document.createElement("button"), { name, type: "button" });
      button.append(document.createElement("span"), " ", document.createElement("b"));
      row.insertBefore(button, row.children[index] ?? null);
    }
    setText(button.firstElementChild!, note ?? "");
    setText(button.lastElementChild!, action);
    setAttribute(button, "aria-expanded", expanded === undefined ? null : String(expanded));
    setAttribute(button, "aria-disabled", press ? null : "true");
    presses.set(button, press);
  }
}

/** Handles the bars' events before any listener of the page can, so that no post opens. */
export function listenToBars(signal: AbortSignal): void {
  const types = [
    "click",
    "pointerdown",
    "pointerup",
    "mousedown",
    "mouseup",
    "touchstart",
    "touchend",
    "keydown",
    "keypress",
    "keyup",
  ];
  const intercept = (event: Event): void => {
    const button = event.target instanceof Element && event.target.closest(`${BAR} button`);
    if (!button || (event instanceof KeyboardEvent && !["Enter", " "].includes(event.key))) return;
    event.stopImmediatePropagation();
    if (event.type !== "click") return;
    event.preventDefault();
    // The page's scripts may show a comment, but only the user may store or send one.
    if (event.isTrusted || button.matches("[name=toggle]")) presses.get(button)?.();
  };
  for (const type of types) {
    addEventListener(type, intercept, { capture: true, passive: type !== "click", signal });
  }
}
