import { type Adapter, words } from "./adapter";

/** m.youtube.com. */
export const mobile: Adapter = {
  item: "ytm-comment-renderer",
  text: ".YtmCommentRendererText, .comment-text",
  signs: "ytm-comment-renderer, ytm-comment-thread-renderer",
  about: (item) => ({ author: words(item, ".YtmCommentRendererTitle, .comment-title") }),
};
