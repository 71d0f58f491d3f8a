"""An owner in Chromium, against `tirai serve` and the stand-ins."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.api.dashboard.browser import chromium, installation, logged_in, paste, save_key, sign_in
from tests.fixtures.jobs import KIND, RUDE
from tests.standins.youtube import error

VIDEO = "abcdefghijk"
THREAT = "diam lu bangsat, anjing"
SPAM = "Main di PETIRMAS77 modal {}rb langsung maxwin, wd cair 2 menit"
MARKUP = '"><b id=injected>x</b><script>document.title=1</script>{{7*7}}%(n)s&amp;'
AWKWARD = MARKUP + "\u202e" + "a" + "\u0301" * 40 + "w" * 120
PAGES = [
    *("/", "/start", "/scans", "/scans/new", "/scans/1", "/scans/1/targets", "/scans/1/delete"),
    *("/scans/2", "/report", "/evidence", "/rules", "/rules/automatic/1", "/log", "/connections"),
    *("/connections/youtube", "/connections/x", "/extension", "/data", "/login"),
    *("/review?search=zzz", "/review?status=all"),
]
LOOKS = ["color-contrast", "target-size", "scrollable-region-focusable", "link-in-text-block"]
INSPECT = """async (options) => {
  const { violations } = await axe.run({ ...options, resultTypes: ["violations"], preload: false });
  const wide = document.documentElement.scrollWidth > innerWidth ? ["scrolls sideways"] : [];
  return [...violations.map((each) => `${each.id}: ${each.nodes[0].html.slice(0, 100)}`), ...wide];
}"""

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def world(browser, home):
    """With so much quota that a live chat is read without a rest."""
    running = installation(home, TIRAI_YOUTUBE_DAILY_QUOTA=str(10**9))
    with running as (server, youtube, x), logged_in(browser, server) as page:
        youtube.polling_ms = 200
        yield page, youtube, x
        assert "request failed" not in server.log()


def test_from_a_pasted_link_to_a_clean_comment_section(world):
    page, youtube, _ = world
    rude, _, *spam = youtube.add_video(VIDEO, [RUDE, KIND, SPAM.format(10), SPAM.format(20)])
    paste(page, "https://www.youtube.com/@kanal?si=abc")
    page.get_by_role("link", name="Connect YouTube").click()
    save_key(page, "mistyped")
    expect(page.get_by_role("alert")).to_contain_text("YouTube refused the API key")
    save_key(page)
    expect(page.locator("#next")).to_contain_text("3 comments await")
    expect(page.locator("h1")).to_have_text("Kanal Kita")

    page.locator("#export summary").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert KIND in download.value.path().read_text(encoding="utf-8")

    sign_in(page, youtube)
    page.goto("/scans/1")
    page.get_by_role("button", name="Hold or hide them all").click()
    page.get_by_role("button", name="Yes, go ahead").click()
    expect(page.locator("#toast")).to_contain_text("Done: Hold for review (3)")
    expect(page.locator("#queue")).to_contain_text("Nothing left to review")
    assert sorted(youtube.acted) == [(key, "heldForReview") for key in (rude, *spam)]

    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("Undone.")
    assert {comment.status for comment in youtube.comments.values()} == {"published"}


def test_reviewing_a_live_chat_by_keyboard(world):
    page, youtube, _ = world
    youtube.add_video(VIDEO, live=True)
    for amount in (10, 20, 30):
        youtube.say(VIDEO, SPAM.format(amount))
    sign_in(page, youtube)
    page.goto("/review")
    page.request.post(
        "/v1/watches",
        data={"targets": [f"youtube:chat:{VIDEO}"]},
        headers={"X-CSRFToken": page.locator("[name=csrf_token]").first.input_value()},
    )
    items, toast, press = page.locator(".item"), page.locator("#toast"), page.keyboard.press
    expect(items).to_contain_text(["3 nearly identical"])
    expect(items.locator(".said")).to_be_hidden()
    press("j")
    press("o")
    expect(items.locator("mark").first).to_be_visible()

    # A worse comment arrives. It may not push the one under the pointer away, but later leads.
    items.hover()
    rude = youtube.say(VIDEO, RUDE)
    expect(items).to_contain_text(["maxwin", "goblok"])
    page.mouse.move(0, 0)
    expect(items).to_contain_text(["goblok", "maxwin"])
    expect(items.last).to_be_focused()
    expect(items.last.locator("mark").first).to_be_visible()

    press("d")
    expect(toast).to_contain_text("3 comments marked not harmful")
    expect(items).to_be_focused()
    press("u")
    expect(toast).to_contain_text("3 comments are back")
    for key in "xjx":
        press(key)
    page.locator(".pick input").last.press("Enter")  # which must not act on the selection
    expect(page.locator("#selected")).to_have_text("4")
    for key in "xkx":
        press(key)

    items.first.locator("summary").click()
    items.first.get_by_role("button", name="Delete message").click()
    expect(page.get_by_role("dialog")).to_contain_text("This is final")
    press("Enter")  # on Cancel
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert youtube.acted == []
    items.first.locator("summary").click()
    items.first.get_by_role("button", name="Delete message").click()
    page.get_by_role("button", name="Yes, for good").click()
    expect(toast).to_contain_text("Done: Delete message (1)")
    assert youtube.acted == [(rude, "deleted")]

    youtube.fail("liveChat/bans", error(403, "forbidden"))
    page.locator("#all").check()
    press("a")
    expect(page.locator("#failed")).to_be_visible()
    expect(toast).not_to_contain_text("Done")

    press("/")
    page.keyboard.type("tidak ada\n")
    expect(page.locator("#queue")).to_contain_text("No comment matches")


def test_every_page_is_accessible_and_keeps_hostile_text_as_text(world):
    page, youtube, x = world
    youtube.add_video(VIDEO, title=AWKWARD)
    for text in (RUDE, THREAT, SPAM.format(10)):
        youtube.add_comment(VIDEO, f"{text} {text} {AWKWARD}", author=AWKWARD, author_id=MARKUP)
    sign_in(page, youtube)
    sign_in(page, x)
    paste(page, f"https://youtu.be/{VIDEO}\n{AWKWARD}")
    expect(page.locator("#state")).to_have_text("Done")
    page.goto("/rules")
    page.locator("#blocked_word [name=value]").fill(MARKUP)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.locator("[name=label]").select_option("any")
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**/automatic/1")
    page.goto("/review")
    page.locator(".item [data-key=a]").first.click()
    expect(page.locator("#toast")).to_contain_text("Done")
    page.locator("#unblur").check()
    expect(page.locator(".item mark").first).to_be_visible()
    assert page.locator(".item .author").first.text_content() == AWKWARD
    assert page.locator(".item .said").first.text_content().endswith(AWKWARD)

    page.add_init_script(Axe().axe_script)
    page.goto("/language/id")  # whose words are the longer ones
    found = []
    for address in PAGES:
        page.goto(address)
        found += faults(page, address)
    page.locator("#unblur").check()
    page.locator("#all").check()
    found += faults(page, "a selection")
    page.locator("#bulk [value=reject]").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    assert found + faults(page, "a question") == []


def faults(page, name):
    """By every rule of axe-core when light and wide; by those on looks when dark and narrow."""
    assert page.locator("#injected").count() == 0 and page.title().endswith("Tirai")
    found = []
    for scheme, width, options in [("dark", 360, {"runOnly": LOOKS}), ("light", 1280, {})]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found += [(name, scheme, fault) for fault in page.evaluate(INSPECT, options)]
    return found
