import { type Adapter, link, words } from "./adapter";

/** The comment inbox of YouTube Studio. */
export const studio: Adapter = {
  item: "ytcp-comment",
  text: "#content-text",
  signs: "ytcp-comment, ytcp-comment-thread",
  clip: "#expander",
  virtual: true,
  about(item) {
    const permalink = link(item, 'a[href*="lc="]');
    return {
      author: words(item, "#name, .author-text"),
      id: permalink?.searchParams.get("lc") ?? undefined,
      url: permalink?.href,
    };
  },
};
