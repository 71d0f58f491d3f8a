import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as m from "../support/markup";
import { SURFACES } from "../support/surfaces";
import { append, expect, expectStates, rewrite, TEXTS, test } from "../support/test";

const { INSULT, OTHER_INSULT, FRIENDLY, OTHER_FRIENDLY, WATCH, TIMELINE } = m;

for (const [name, [url, body]] of Object.entries(SURFACES)) {
  test(`insults are blurred on ${name}`, async ({ tirai }) => {
    const page = await tirai.open(url, body);
    await expectStates(page, "blurred", "clear", "blurred");
    await expect(page.locator(TEXTS).first()).toHaveCSS("filter", /blur/);
    await expect(page.locator(TEXTS).nth(1)).toHaveCSS("filter", "none");
    await page
      .getByRole("button", { name: /(Hate speech|Abusive) Show/ })
      .last()
      .click();
    await expectStates(page, "blurred", "clear", "clear");
  });
}

test("a chat in its own frame counts with the page around it", async ({ tirai }) => {
  const url = "https://www.youtube.com/live_chat?continuation=a";
  const frames = { [url]: m.chat(m.chatMessage(INSULT), m.chatMessage(FRIENDLY)) };
  const page = await tirai.open(WATCH, `<iframe src="${url}"></iframe>${m.watch(INSULT)}`, frames);
  await expectStates(page.frame({ url })!, "blurred", "clear");
  await expect.poll(() => tirai.badge(page)).toBe("2");
  await page.locator("iframe").evaluate((frame) => frame.remove());
  await expect.poll(() => tirai.badge(page)).toBe("1");
});

test("emoji count, as text and as images", async ({ tirai }) => {
  await tirai.set({ blockedWords: ["🍉"] });
  const texts = ["🐷🐷", "🖕🖕", "🍉", "🙏"].flatMap((each) => {
    const around = (shown: string): string =>
      each === "🐷🐷" ? `dasar lu ${shown}` : `${shown} buat lu`;
    return [around(each), around([...each].map(m.emoji).join(""))];
  });
  const states = [...Array(6).fill("blurred"), "clear", "clear"];
  await expectStates(await tirai.open(WATCH, m.watch(...texts)), ...states);
  await expectStates(
    await tirai.open(TIMELINE, m.timeline(...texts.map((text) => m.post(text)))),
    ...states,
  );
});

test("one flagged reply leaves its parent and its siblings readable", async ({ tirai }) => {
  const replies = [OTHER_FRIENDLY, INSULT, FRIENDLY].map((text) => m.threads(text));
  const page = await tirai.open(WATCH, m.section(m.thread(m.comment(FRIENDLY), ...replies)));
  await expectStates(page, "clear", "clear", "blurred", "clear");
});

test("a post and its quote are judged apart, with X in Indonesian", async ({ tirai }) => {
  const page = await tirai.open(
    TIMELINE,
    m.timeline(
      m.post(FRIENDLY, { extra: m.quote(INSULT) }),
      m.post(INSULT, { extra: m.quote(FRIENDLY) }),
      m.post(FRIENDLY, { extra: m.post(INSULT) }),
    ),
  );
  await expectStates(page, "clear", "blurred", "blurred", "clear", "clear", "blurred");
});

test("X's private messages are never read", async ({ tirai }) => {
  const message = `<div data-testid="messageEntry"><div data-testid="tweetText">${INSULT}</div></div>`;
  await expectStates(
    await tirai.open(TIMELINE, message + m.timeline(m.post(INSULT))),
    "clear",
    "blurred",
  );
});

test("saved X posts are read, and each text in them is blurred alone", async ({ tirai }) => {
  const folder = process.env.TIRAI_TEST_PAGES ?? join(process.env.TIRAI_CORPORA ?? ".", "../pages");
  test.skip(!existsSync(join(folder, "x-tweet-quote.html")), "TIRAI_TEST_PAGES has no saved posts");
  for (const name of readdirSync(folder).filter((file) => /^x-.*\.html$/.test(file))) {
    const page = await tirai.open(TIMELINE, readFileSync(join(folder, name), "utf8"));
    const states = Array(await page.locator(TEXTS).count()).fill("clear");
    expect(states.length).toBeGreaterThan(0);
    await expectStates(page, ...states);
    for (const index of states.keys()) {
      await page
        .locator(`${TEXTS} >> nth=${index}`)
        .evaluate((text, words) => text.replaceChildren(words), INSULT);
      states[index] = "blurred";
      await expectStates(page, ...states);
    }
    await expect((await tirai.popup(page)).locator("#unreadable")).toBeHidden();
    await tirai.set({ trustedAuthors: ["TestQuoter", "QuotingUser", "TestUser123"] });
    await expectStates(page, ...states.with(0, "clear"));
    await tirai.reset();
  }
});

test("a reused node is judged by its new text, and does not stay revealed", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch(INSULT, FRIENDLY));
  await expectStates(page, "blurred", "clear");
  await rewrite(page, 0, OTHER_FRIENDLY);
  await rewrite(page, 1, INSULT);
  await expectStates(page, "clear", "blurred");
  await page.getByRole("button", { name: "Show" }).click();
  await rewrite(page, 1, OTHER_INSULT);
  await expectStates(page, "clear", "blurred");
  await expect(page.locator("tirai-bar")).toHaveCount(1);
});

test("a verdict on its way does not land on the text that replaced its own", async ({ tirai }) => {
  const page = await tirai.open(WATCH, m.watch());
  const release = await tirai.holdVerdicts();
  await append(page, m.threads(INSULT, FRIENDLY));
  await rewrite(page, 0, OTHER_FRIENDLY);
  await rewrite(page, 1, OTHER_INSULT);
  await release();
  await expectStates(page, "clear", "blurred");
});

test("expanded text is judged again, and stays revealed if it was", async ({ tirai }) => {
  const page = await tirai.open(TIMELINE, m.timeline(m.post(`${FRIENDLY}…`), m.post(`${INSULT}…`)));
  await expectStates(page, "clear", "blurred");
  await page.getByRole("button", { name: "Show" }).click();
  await rewrite(page, 0, `${FRIENDLY} tapi lu goblok, dasar bangsat`);
  await rewrite(page, 1, `${INSULT}, ${OTHER_INSULT}`);
  await expect(page.getByRole("button", { name: "Hide" })).toBeVisible();
  await expectStates(page, "blurred", "clear");
});

test("navigation within the page is followed, and the page left behind is not counted", async ({
  tirai,
}) => {
  const page = await tirai.open(
    WATCH,
    `<ytd-page-manager><div>${m.watch(INSULT, INSULT)}</div></ytd-page-manager>`,
  );
  await expect.poll(() => tirai.badge(page)).toBe("2");
  await page.evaluate(() => {
    history.pushState(null, "", "/shorts/abcdefghijk");
    document.querySelector<HTMLElement>("ytd-page-manager > div")!.hidden = true;
  });
  await append(page, m.shorts(m.threads(FRIENDLY, OTHER_INSULT)), "ytd-page-manager");
  await expectStates(page, "blurred", "blurred", "clear", "blurred");
  await expect.poll(() => tirai.badge(page)).toBe("1");
});

test("the popup warns when a site renames what an adapter reads", async ({ tirai }) => {
  const renamed: [string, string][] = [
    [WATCH, m.watch(INSULT).replace(/id="content-text" slot="content"/, 'id="words"')],
    [WATCH, m.watch(INSULT).replace(/ytd-comment-(view-model|thread-renderer)/g, "yt-new-$1")],
    [TIMELINE, m.timeline(m.post(INSULT)).replace('"tweetText"', '"postText"')],
    [
      "https://www.youtube.com/live_chat",
      m.chat(m.chatMessage(INSULT)).replace('"message"', '"words"'),
    ],
    ["https://m.youtube.com/watch", m.mobileComment(INSULT, "words")],
    ["https://studio.youtube.com/", m.studioComment(INSULT).replace("content-text", "words")],
  ];
  for (const [url, body] of renamed) {
    const page = await tirai.open(url, body);
    await expect((await tirai.popup(page)).getByText("cannot read")).toBeVisible();
    await expect.poll(() => tirai.badge(page)).toBe("!");
    await tirai.reset();
  }
});

test("a post of pictures alone raises no warning", async ({ tirai }) => {
  const popup = await tirai.popup(await tirai.open(TIMELINE, m.timeline(m.post(""))));
  await expect(popup.locator("#count")).toHaveText("0");
  await expect(popup.locator("#unreadable")).toBeHidden();
});
