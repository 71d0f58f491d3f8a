import type { Comment } from "../../messages";

/** How to find the comments on one kind of page. Selectors never rest on the page's language. */
export interface Adapter {
  /** The element around a comment and its author. */
  item: string;
  /** The comment's text, inside `item`. */
  text: string;
  /** Elements that always hold a comment's text. One that holds none means the markup changed. */
  signs: string;
  /** The bar goes before this ancestor of the text, which would clip it; else before the text. */
  clip?: string;
  /** The text runs on in its author's line. */
  inline?: boolean;
  /** The page drops comments that scroll out of sight. */
  virtual?: boolean;
  about(item: Element, text: Element): Omit<Comment, "text">;
}

export function words(parent: Element, selector: string): string | undefined {
  return parent.querySelector(selector)?.textContent?.trim() || undefined;
}

export function link(parent: Element, selector: string): URL | undefined {
  return URL.parse(parent.querySelector<HTMLAnchorElement>(selector)?.href ?? "") ?? undefined;
}

/** The id and address of a YouTube comment, from the link on its time. */
export function permalink(parent: Element, selector: string): Pick<Comment, "id" | "url"> {
  const url = link(parent, `${selector} a[href*="lc="]`);
  return { id: url?.searchParams.get("lc") ?? undefined, url: url?.href };
}
