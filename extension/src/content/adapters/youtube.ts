import { type Adapter, link, permalink, words } from "./adapter";

/** The author's handle. The link has it even where the page shows a channel's name. */
export function channel(item: Element): string | undefined {
  const path = link(item, 'a#author-text[href*="/@"]')?.pathname;
  return path ? decodeURIComponent(path.slice(1)) : words(item, "#author-text");
}

/** Comments and nested replies under videos, Shorts and community posts. */
export const youtube: Adapter = {
  item: "ytd-comment-view-model, ytd-comment-renderer",
  text: "#content-text, #expander yt-attributed-string[slot=content]",
  signs: 'ytd-comment-view-model, ytd-comment-thread-renderer, ytd-comments:has(a[href*="lc="])',
  clip: "#expander",
  about: (item) => ({ author: channel(item), ...permalink(item, "#published-time-text") }),
};
