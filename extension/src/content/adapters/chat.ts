import { type Adapter, words } from "./adapter";

/** Live chat and its replay, in a frame of their own on YouTube and in Studio. */
export const chat: Adapter = {
  item: `yt-live-chat-text-message-renderer, yt-live-chat-paid-message-renderer,
    yt-live-chat-membership-item-renderer`,
  text: "#message",
  signs: "yt-live-chat-text-message-renderer, #item-offset > #items:has(#author-name ~ #message)",
  inline: true,
  about: (item) => ({ author: words(item, "#author-name") }),
};
