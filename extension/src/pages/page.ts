/** What the popup, the options and the first-run page share. */

import { type Key, type Translate, translator } from "../i18n";
import { ask } from "../messages";
import { Problem } from "../problem";
import { loadStored, onChange, type Server, type Stored } from "../settings";

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** An element whose text follows the chosen language. */
export function phrase(tag: keyof HTMLElementTagNameMap, key: Key, className = ""): HTMLElement {
  const element = create(tag, { className });
  element.dataset.t = key;
  return element;
}

/** Sets a live region only when it differs, as each change is announced. */
export function say(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function explain(error: unknown, t: Translate): string {
  const { code, detail } = Problem.from(error);
  return t(code, detail);
}

/** Translates the page and calls `draw`, now and whenever a setting changes. */
export function render(draw: (stored: Stored, t: Translate) => void): void {
  const refresh = async (): Promise<void> => {
    const stored = await loadStored();
    const t = translator(stored.language);
    document.documentElement.lang = t.language;
    draw(stored, t);
    for (const element of document.querySelectorAll<HTMLElement>("[data-t]")) {
      say(element, t(element.dataset.t as Key));
    }
  };
  onChange(() => void refresh());
  void refresh();
}

let wanted = "";

/** Says who gives the verdicts: the device, the server, or the device because the server fails. */
export async function showJudge(
  element: HTMLElement,
  server: Server | null,
  t: Translate,
): Promise<void> {
  const mine = JSON.stringify([server, t.language]);
  if (wanted === mine) return;
  wanted = mine;
  const show = (tone: string, text: string): void => {
    if (wanted !== mine) return;
    element.dataset.tone = tone;
    say(element, text);
  };
  try {
    if (!server) {
      show("good", t("onDevice"));
    } else {
      const { host } = new URL(server.origin);
      show("wait", t("checking", host));
      await ask("checkServer").then(
        () => show("good", t("onServer", host)),
        (error) => show("bad", t("fallback", explain(error, t))),
      );
    }
    await ask("loadModel");
  } catch (error) {
    show("bad", explain(error, t));
  }
}
