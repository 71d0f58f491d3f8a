/** Pages built like YouTube's and X's. The sentences are model-written. */

export const INSULT = "dasar goblok lu, otak udang";
export const OTHER_INSULT = "bacot lu anjing";
export const ADVERT = "baru depo 20rb di MELATI88 langsung maxwin, gacor parah";
export const FRIENDLY = "mantap bang videonya";
export const OTHER_FRIENDLY = "terima kasih ilmunya, sangat bermanfaat";

export const WATCH = "https://www.youtube.com/watch?v=abcdefghijk";
export const TIMELINE = "https://x.com/home";

const STYLE = `
  body { margin: 24px; font: 14px/20px Roboto, Arial, sans-serif; }
  ytd-comments, ytd-comment-thread-renderer, ytd-comment-view-model, ytd-expander, ytcp-comment,
  ytm-comment-renderer, yt-live-chat-text-message-renderer, yt-live-chat-paid-message-renderer,
  yt-sub-thread, ytd-backstage-post-renderer { display: block; }
  #main, article div:not([data-testid=tweetText]) { display: flex; flex-direction: column; }
  ytd-comment-view-model, article { margin-bottom: 16px; }
  ytd-expander > #content { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 4; overflow: hidden; }
  yt-sub-thread { margin-left: 40px; }
  #author-name { margin-right: 8px; }
  img[alt] { width: 16px; height: 16px; }`;

export const html = (body: string, language = "id"): string =>
  `<!doctype html><html lang="${language}"><meta charset="utf-8"><title>Halaman uji</title><style>${STYLE}</style><body>${body}`;

export const emoji = (alt: string): string =>
  `<img alt="${alt}" src="https://abs.twimg.com/emoji/v2/e.svg">`;

let serial = 1000;

export const comment = (text: string, author = "@budi", id = `Ugx${serial++}`): string => `
  <ytd-comment-view-model id="comment"><div id="body"><div id="main">
    <div id="header-author">
      <a id="author-text" href="/${author}"><span> ${author} </span></a>
      <span id="published-time-text"><a href="/watch?v=abcdefghijk&amp;lc=${id}">2 hari yang lalu</a></span>
    </div>
    <ytd-expander id="expander"><div id="content">
      <yt-attributed-string id="content-text" slot="content"><span>${text}</span></yt-attributed-string>
    </div></ytd-expander>
    <ytd-comment-engagement-bar id="action-buttons">Balas</ytd-comment-engagement-bar>
  </div></div></ytd-comment-view-model>`;

export const thread = (top: string, ...replies: string[]): string => `
  <ytd-comment-thread-renderer>
    <div id="comment-container">${top}</div>
    <div id="replies"><ytd-comment-replies-renderer><div id="expanded-threads">
      ${replies.map((reply) => `<yt-sub-thread><div class="ytSubThreadSubThreadContent">${reply}</div></yt-sub-thread>`).join("")}
    </div></ytd-comment-replies-renderer></div>
  </ytd-comment-thread-renderer>`;

export const threads = (...texts: string[]): string =>
  texts.map((text) => thread(comment(text))).join("");

export const section = (content: string): string =>
  `<ytd-comments><ytd-item-section-renderer id="sections"><div id="contents">${content}</div></ytd-item-section-renderer></ytd-comments>`;

export const watch = (...texts: string[]): string => section(threads(...texts));

export const shorts = (content: string): string => `
  <ytd-comments id="comments"></ytd-comments>
  <ytd-shorts><ytd-engagement-panel-section-list-renderer target-id="engagement-panel-comments-section">
    ${section(content)}
  </ytd-engagement-panel-section-list-renderer></ytd-shorts>`;

export const communityPost = (text: string): string => `
  <ytd-backstage-post-renderer><div id="main">
    <a id="author-text" href="/@kanal">Kanal Kita</a>
    <ytd-expander id="expander"><div id="content">
      <yt-formatted-string id="content-text" slot="content">${text}</yt-formatted-string>
    </div></ytd-expander>
  </div></ytd-backstage-post-renderer>`;

export const mobileComment = (text: string, className = "YtmCommentRendererText"): string => `
  <ytm-comment-thread-renderer><ytm-comment-renderer>
    <span class="YtmCommentRendererTitle">@budi</span><p class="${className}"><span>${text}</span></p>
  </ytm-comment-renderer></ytm-comment-thread-renderer>`;

export const studioComment = (text: string): string => `
  <ytcp-comment-thread><ytcp-comment>
    <a id="name">@budi</a><div><yt-formatted-string id="content-text">${text}</yt-formatted-string></div>
  </ytcp-comment></ytcp-comment-thread>`;

export const chatMessage = (text: string, kind = "text"): string =>
  `<yt-live-chat-${kind}-message-renderer><div id="content"><span id="author-name">@budi</span><span id="message">${text}</span></div></yt-live-chat-${kind}-message-renderer>`;

export const chat = (...messages: string[]): string =>
  `<div id="item-scroller"><div id="item-offset"><div id="items">${messages.join("")}</div></div></div>`;

const postText = (text: string, id: string): string =>
  `<div><div dir="auto" lang="in" id="${id}" data-testid="tweetText"><span>${text}</span></div></div>`;

export const quote = (text: string, handle = "dikutip"): string => `
  <div><span>Kutipan</span><div role="link" tabindex="0">
    <div data-testid="User-Name"><span>Yang Dikutip</span><span>@${handle}</span></div>
    ${postText(text, `text${serial++}`)}
  </div></div>`;

export function post(
  text: string,
  { handle = "budi", name = "Budi", extra = "", id = serial++ } = {},
): string {
  return `
    <div data-testid="cellInnerDiv"><article data-testid="tweet" tabindex="0" aria-labelledby="name${id} body${id}">
      <div data-testid="User-Name" id="name${id}">
        <a href="/${handle}"><span>${name}</span></a><a href="/${handle}"><span>@${handle}</span></a>
        <a href="/${handle}/status/${id}"><time>2 j</time></a>
      </div>
      ${text && postText(text, `body${id}`)}${extra}
      <div role="group">Balas</div>
    </article></div>`;
}

export const timeline = (...posts: string[]): string =>
  `<div data-testid="primaryColumn"><section><h1>Beranda</h1><div aria-label="Linimasa"><div id="contents">${posts.join("")}</div></div></section></div>`;
