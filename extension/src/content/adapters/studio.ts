import { type Adapter, permalink, words } from "./adapter";

/** The comment inbox of YouTube Studio. */
export const studio: Adapter = {
  item: "ytcp-comment",
  text: "#content-text",
  signs: "ytcp-comment, ytcp-comment-thread",
  clip: "#expander",
  virtual: true,
  about: (item) => ({ author: words(item, "#name, .author-text"), ...permalink(item, ":scope") }),
};
