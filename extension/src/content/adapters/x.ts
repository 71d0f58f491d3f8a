import { type Adapter, link } from "./adapter";

const POST = "article[data-testid=tweet]";

/** Posts in timelines, replies and search. A quoted post has its own text and author. */
export const x: Adapter = {
  item: POST,
  text: "[data-testid=tweetText]",
  // A post of pictures alone, or an Article, rightly has no text; `lang` marks those that do.
  signs: "article:has(div[lang][dir])",
  virtual: true,
  about(_, text) {
    const post = text.closest(`div[role=link], ${POST}`)!;
    const names = post.querySelector("[data-testid=User-Name]")?.querySelectorAll("span") ?? [];
    // The last, since a display name may imitate a handle.
    const author = [...names]
      .map((name) => name.textContent)
      .findLast((name) => /^@\w+$/.test(name));
    const permalink = link(post, 'a[href*="/status/"]:has(> time)');
    return { author, id: permalink?.pathname.match(/\/status\/(\d+)/)?.[1], url: permalink?.href };
  },
};
