"""Redraws the pictures of docs/dashboard.md: `python -m tests.api.dashboard.screenshots`."""

import json
import tempfile
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path

from tests.api.dashboard.browser import chromium, installation, logged_in, paste, sign_in

IMAGES = Path(__file__).parents[3] / "docs" / "images"
DESK, PHONE = {"width": 1280, "height": 860}, {"width": 390, "height": 860}


def publish_sample(youtube):
    """The built-in sample, as the channel @kanal."""
    sample = json.loads(files("tirai_worker.scans").joinpath("sample.json").read_text("utf-8"))
    for number, video in enumerate(sample["videos"]):
        youtube.add_video(key := f"video{number:06}", title=video["title"])
        for hours, author, text in video["comments"]:
            at = datetime.now(UTC) - timedelta(hours=hours)
            youtube.add_comment(key, text, author="@" + author.lower().replace(" ", ""), at=at)


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        installation(home) as (server, youtube, _),
        chromium() as browser,
        logged_in(browser, server, viewport=DESK) as page,
    ):
        publish_sample(youtube)
        page.locator("#try [name=text]").fill("dasar goblok lu")
        page.locator("#try button").click()
        page.locator("#verdict mark").first.wait_for()
        page.screenshot(path=IMAGES / "dashboard-start.png")
        sign_in(page, youtube)
        paste(page, "@kanal")
        page.locator("#state", has_text="Done").wait_for()
        page.set_viewport_size(DESK | {"height": page.evaluate("document.body.scrollHeight")})
        page.screenshot(path=IMAGES / "dashboard-report.png")
        page.set_viewport_size(DESK)
        page.goto("/review?label=gambling")
        page.locator("[data-reveal]").first.click()
        page.locator(".item mark").first.wait_for()
        page.screenshot(path=IMAGES / "dashboard-review.png")
        page.goto("/language/id")
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(PHONE)
        page.goto("/review")
        page.screenshot(path=IMAGES / "dashboard-phone.png")


if __name__ == "__main__":
    main()
