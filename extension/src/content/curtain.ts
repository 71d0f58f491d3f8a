/**
 * Keeps a cover on every comment of a document. Mutation observers run before the browser paints,
 * so a new comment is veiled before its first frame.
 */

import type { Comment } from "../messages";
import { Recent } from "../recent";
import { DEFAULTS, type Settings, type Site } from "../settings";
import { BAR, listenToBars } from "./bar";
import { Cover, mark, type Stage } from "./cover";
import { onCurrentPage, type Reader } from "./reader";
import { keyOf, Verdicts } from "./verdicts";

/** Reading stops after this long and goes on in a later task; the rest is only veiled. */
const SLICE_MS = 8;

export class Curtain implements Stage {
  settings = DEFAULTS;
  readonly revealed = new Set<string>();
  private readonly covers = new Map<HTMLElement, Cover>();
  private readonly unread = new Set<HTMLElement>();
  private readonly verdicts = new Verdicts();
  private readonly observer = new MutationObserver((records) => this.follow(records));
  /** On pages that drop what scrolls out of sight: the comments read at this address. */
  private passed = { address: "", comments: new Recent<string, Comment>(5000) };
  private listening?: AbortController;
  private nextSlice?: ReturnType<typeof setTimeout>;

  constructor(
    readonly site: Site,
    private readonly reader: Reader,
    readonly changed: () => void = () => {},
  ) {}

  get active(): boolean {
    return this.listening !== undefined;
  }

  get hidden(): number {
    return [...this.covers.values()].filter((cover) => cover.hidden && onCurrentPage(cover.element))
      .length;
  }

  /** Every comment loaded on this page, in order. */
  comments(): Comment[] {
    const found = new Map<unknown, Comment>(
      this.passed.address === location.href ? this.passed.comments : [],
    );
    for (const element of this.reader.all()) {
      const read = onCurrentPage(element) && this.reader.read(element);
      if (!read) continue;
      const { adapter, comment } = read;
      found.set(comment.id ?? (adapter.virtual ? keyOf(comment) : element), comment);
    }
    return [...found.values()];
  }

  /** Takes new settings and judges the page again. Comments stay as they are meanwhile. */
  apply(settings: Settings): void {
    this.settings = settings;
    this.verdicts.forget();
    for (const cover of this.covers.values()) this.verdicts.request(cover);
    if (settings.enabled && settings[this.site]) this.start();
    else this.stop();
  }

  start(): void {
    if (this.active) return;
    this.listening = new AbortController();
    listenToBars(this.listening.signal);
    // Firefox ends an updated extension's script without letting it tidy up.
    for (const bar of document.querySelectorAll(BAR)) bar.remove();
    this.observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ["alt", "href"],
    });
    this.read(this.reader.all());
  }

  stop(): void {
    this.observer.disconnect();
    this.listening?.abort();
    this.listening = undefined;
    clearTimeout(this.nextSlice);
    for (const element of this.unread) mark(element, null);
    this.unread.clear();
    for (const cover of this.covers.values()) this.drop(cover);
  }

  private follow(records: MutationRecord[]): void {
    if (records.some(({ removedNodes }) => removedNodes.length)) {
      for (const cover of this.covers.values()) if (!cover.element.isConnected) this.drop(cover);
    }
    this.read(this.reader.touchedBy(records));
  }

  private read(touched: Iterable<HTMLElement>): void {
    const deadline = performance.now() + SLICE_MS;
    for (const element of touched) {
      if (performance.now() < deadline) {
        this.update(element);
      } else if (!this.unread.has(element)) {
        this.unread.add(element);
        // The attribute alone is quick to set, and it is all that the style sheet needs.
        element.dataset.tirai ??= "pending";
      }
    }
    if (!this.unread.size) return;
    clearTimeout(this.nextSlice);
    this.nextSlice = setTimeout(() => this.read(this.unread));
  }

  private update(element: HTMLElement): void {
    this.unread.delete(element);
    const old = this.covers.get(element);
    const read = element.isConnected ? this.reader.read(element) : undefined;
    if (old && read && keyOf(old.comment) === keyOf(read.comment)) {
      old.draw();
      return;
    }
    if (old) this.drop(old);
    if (!read) {
      mark(element, null);
      return;
    }
    const { adapter, comment } = read;
    // A post that the user revealed and then expanded stays revealed.
    const clipped = old && this.revealed.has(keyOf(old.comment)) && keyOf(old.comment);
    if (
      clipped &&
      old.comment.id === comment.id &&
      keyOf(comment).startsWith(clipped.replace(/\s*…$/, ""))
    ) {
      this.revealed.add(keyOf(comment));
    }
    if (adapter.virtual) this.remember(comment);
    const cover = new Cover(element, adapter, comment, this);
    this.covers.set(element, cover);
    this.verdicts.request(cover);
    cover.draw();
  }

  private remember(comment: Comment): void {
    if (this.passed.address !== location.href) {
      this.passed.address = location.href;
      this.passed.comments.clear();
    }
    this.passed.comments.set(comment.id ?? keyOf(comment), comment);
  }

  private drop(cover: Cover): void {
    this.covers.delete(cover.element);
    this.verdicts.cancel(cover);
    cover.remove();
  }
}
