import { type Adapter, link, words } from "./adapter";

/** Comments and nested replies under videos, Shorts and community posts. */
export const youtube: Adapter = {
  item: "ytd-comment-view-model, ytd-comment-renderer",
  text: "#content-text, #expander yt-attributed-string[slot=content]",
  signs: 'ytd-comment-view-model, ytd-comment-thread-renderer, ytd-comments:has(a[href*="lc="])',
  clip: "#expander",
  about(item) {
    const permalink = link(item, '#published-time-text a[href*="lc="]');
    return {
      author: words(item, "#author-text"),
      id: permalink?.searchParams.get("lc") ?? undefined,
      url: permalink?.href,
    };
  },
};
