import { type Adapter, link } from "./adapter";
import { channel } from "./youtube";

/** The text of a community post. The comments under it are the `youtube` adapter's. */
export const community: Adapter = {
  item: "ytd-backstage-post-renderer, ytd-post-renderer",
  text: "#content-text, #home-content-text",
  signs: "ytd-backstage-post-renderer:has(yt-formatted-string[slot=content])",
  clip: "#expander",
  about: (item) => ({
    author: channel(item),
    url: link(item, 'a[href*="/post/"]')?.href,
  }),
};
