/** One comment on the page: veiled, then left alone or blurred. */

import { translator } from "../i18n";
import { ask, type Comment, type Reason } from "../messages";
import type { Settings, Site } from "../settings";
import type { Adapter } from "./adapters/adapter";
import { type BarButton, createBar, fillBar, setAttribute } from "./bar";
import { type Asker, keyOf } from "./verdicts";

/** A comment with no verdict after this long is shown. A late verdict still blurs it. */
const VEIL_MS = 4000;

/** What the covers of one page share. */
export interface Stage {
  readonly site: Site;
  readonly settings: Settings;
  /** The comments that the user chose to read, by key, as X makes new nodes on scrolling back. */
  readonly revealed: Set<string>;
  changed(): void;
}

/** Sets or clears `data-tirai`, and keeps what it covers from the keyboard and screen readers. */
export function mark(element: Element, state: "pending" | "blurred" | null, label = ""): void {
  if (!state && !element.hasAttribute("data-tirai")) return;
  setAttribute(element, "data-tirai", state);
  setAttribute(element, "aria-hidden", state && "true");
  setAttribute(element, "inert", state && "");
  // X names each post after its text element, hidden or not. This is read in place of the text.
  setAttribute(element, "aria-label", state && (label || "…"));
}

export class Cover implements Asker {
  private reasons: Reason[] | "pending" = "pending";
  private correction?: "kept" | "sendable" | "failed" | "sent";
  private bar?: HTMLElement;
  private gone = false;
  private readonly veil = setTimeout(() => this.settle(null), VEIL_MS);

  constructor(
    readonly element: HTMLElement,
    readonly adapter: Adapter,
    readonly comment: Comment,
    private readonly stage: Stage,
  ) {}

  get hidden(): boolean {
    return this.flags.length > 0 && !this.stage.revealed.has(keyOf(this.comment));
  }

  private get flags(): Reason[] {
    return this.reasons === "pending" || this.correction ? [] : this.reasons;
  }

  settle(reasons: Reason[] | null): void {
    clearTimeout(this.veil);
    this.reasons = reasons ?? (this.reasons === "pending" ? [] : this.reasons);
    this.draw();
  }

  remove(): void {
    this.gone = true;
    clearTimeout(this.veil);
    mark(this.element, null);
    this.bar?.remove();
    this.stage.changed();
  }

  /** Makes the page match the state. Doing it twice changes nothing. */
  draw(): void {
    if (this.gone) return;
    const { hidden, element } = this;
    this.stage.changed();
    if (!this.flags.length && !this.correction) {
      mark(element, this.reasons === "pending" ? "pending" : null);
      this.bar?.remove();
      this.bar = undefined;
      return;
    }
    const buttons = this.buttons();
    mark(element, hidden ? "blurred" : null, buttons[0]?.note);
    this.bar ??= createBar();
    fillBar(this.bar, buttons);
    setAttribute(this.bar, "data-state", hidden ? this.stage.settings.style : "open");
    setAttribute(this.bar, "data-inline", this.adapter.inline ? "" : null);
    setAttribute(this.bar, "lang", translator(this.stage.settings.language).language);
    const clip =
      this.adapter.clip && element.closest(`:is(${this.adapter.item}) ${this.adapter.clip}`);
    const anchor = clip || element;
    if (this.bar.nextElementSibling !== anchor) anchor.before(this.bar);
  }

  private buttons(): BarButton[] {
    const t = translator(this.stage.settings.language);
    const { correction, hidden } = this;
    if (!correction) {
      const toggle: BarButton = {
        name: "toggle",
        note: t(this.flags[0]!),
        action: t(hidden ? "show" : "hide"),
        expanded: !hidden,
        press: () => this.toggle(),
      };
      const wrong = { name: "wrong", action: t("wrong"), press: () => void this.correct() };
      return hidden ? [toggle] : [toggle, wrong];
    }
    const undo = {
      name: "wrong",
      note: t("remembered"),
      action: t("undo"),
      press: () => void this.undo(),
    };
    if (correction === "kept") return [undo];
    if (correction === "sent") return [undo, { name: "send", action: t("sent") }];
    const note = correction === "failed" ? t("notSent") : undefined;
    return [undo, { name: "send", note, action: t("send"), press: () => void this.send() }];
  }

  private toggle(): void {
    const key = keyOf(this.comment);
    if (!this.stage.revealed.delete(key)) this.stage.revealed.add(key);
    this.draw();
  }

  private async correct(): Promise<void> {
    this.correction = "kept";
    try {
      const { canSend } = await ask("correct", { text: this.comment.text, site: this.stage.site });
      if (canSend) this.correction = "sendable";
    } catch {
      this.correction = undefined;
    }
    this.draw();
  }

  private async undo(): Promise<void> {
    await ask("forgetCorrection", this.comment.text);
    [this.reasons] = (await ask("judge", [this.comment])) as [Reason[]];
    this.correction = undefined;
    this.draw();
  }

  private async send(): Promise<void> {
    this.correction = await ask("sendCorrection", this.comment.text).then(
      () => "sent" as const,
      () => "failed" as const,
    );
    this.draw();
  }
}
