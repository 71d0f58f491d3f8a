import * as m from "./markup";

const { INSULT, FRIENDLY } = m;
const chat = m.chat(m.chatMessage(INSULT, "paid"), m.chatMessage(FRIENDLY), m.chatMessage(INSULT));
const posts = m.timeline(m.post(INSULT), m.post(FRIENDLY, { extra: m.quote(INSULT) }));

/** Every kind of page, each with three comments: an insult, a friendly one and an insult. */
export const SURFACES: Record<string, [url: string, body: string]> = {
  "a watch page with nested replies": [
    m.WATCH,
    m.section(m.thread(m.comment(INSULT), m.thread(m.comment(FRIENDLY), m.threads(INSULT)))),
  ],
  Shorts: [
    "https://www.youtube.com/shorts/abcdefghijk",
    m.shorts(m.threads(INSULT, FRIENDLY, INSULT)),
  ],
  "a community post": [
    "https://www.youtube.com/post/Ugkx1",
    m.communityPost(INSULT) + m.watch(FRIENDLY, INSULT),
  ],
  "live chat": ["https://www.youtube.com/live_chat?v=abcdefghijk", chat],
  "a chat replay": ["https://www.youtube.com/live_chat_replay?continuation=a", chat],
  "Studio's live chat": ["https://studio.youtube.com/live_chat?v=abcdefghijk", chat],
  "m.youtube.com": [
    "https://m.youtube.com/watch?v=abcdefghijk",
    m.mobileComment(INSULT) + m.mobileComment(FRIENDLY) + m.mobileComment(INSULT, "comment-text"),
  ],
  "Studio's inbox": [
    "https://studio.youtube.com/channel/UC1/comments/inbox",
    [INSULT, FRIENDLY, INSULT].map(m.studioComment).join(""),
  ],
  "an X timeline": [m.TIMELINE, posts],
  "X replies": ["https://x.com/budi/status/1", posts],
  "X search": ["https://x.com/search?q=berita", posts],
};
