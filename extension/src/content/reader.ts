/** Finds and reads comments, through the adapters of one site. */

import type { Comment } from "../messages";
import type { Adapter } from "./adapters/adapter";

/** An element's text as a reader sees it: both sites draw emoji as images. */
function textOf(node: Node): string {
  if (node instanceof Text) return node.data;
  if (node instanceof HTMLBRElement) return "\n";
  // A channel's own emoji has a name, which must not run into the words beside it.
  if (node instanceof HTMLImageElement) return /[a-z]/i.test(node.alt) ? ` ${node.alt} ` : node.alt;
  let text = "";
  for (let child = node.firstChild; child; child = child.nextSibling) text += textOf(child);
  return text;
}

const selectorOf = ({ item, text }: Adapter): string => `:is(${item}) :is(${text})`;

/** YouTube keeps the pages that the user has left in the document. */
export function onCurrentPage(element: Element): boolean {
  return !element.closest("ytd-page-manager > [hidden]");
}

export class Reader {
  private readonly items: string;
  private readonly texts: string;

  constructor(private readonly adapters: Adapter[]) {
    this.items = adapters.map(({ item }) => item).join();
    this.texts = adapters.map(selectorOf).join();
  }

  all(root: ParentNode = document): NodeListOf<HTMLElement> {
    return root.querySelectorAll(this.texts);
  }

  /** The text elements that these changes added, or whose text or author they may have altered. */
  touchedBy(records: MutationRecord[]): Set<HTMLElement> {
    const roots = new Set<Element>();
    for (const { target, addedNodes } of records) {
      const item = (target instanceof Element ? target : target.parentElement)?.closest(this.items);
      if (item) roots.add(item);
      else for (const node of addedNodes) if (node instanceof Element) roots.add(node);
    }
    return new Set([...roots].flatMap((root) => [...this.all(root)]));
  }

  read(element: HTMLElement): { adapter: Adapter; comment: Comment } | undefined {
    const adapter = this.adapters.find((each) => element.matches(selectorOf(each)));
    const text = textOf(element).trim();
    if (!adapter || !text) return undefined;
    return {
      adapter,
      comment: { text, ...adapter.about(element.closest(adapter.item)!, element) },
    };
  }

  unreadable(): boolean {
    return this.adapters.some(({ signs }) =>
      [...document.querySelectorAll(signs)].some(
        (sign) => !sign.querySelector(this.texts) && sign.textContent.trim() && onCurrentPage(sign),
      ),
    );
  }
}
