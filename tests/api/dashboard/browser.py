"""Chromium, `tirai serve` and the stand-ins together, and the steps that an owner takes."""

import json
import os
import shutil
from contextlib import contextmanager
from urllib.parse import parse_qs, urlencode, urlsplit

from playwright.sync_api import sync_playwright

from tests.api.server import serve
from tests.standins.x import X
from tests.standins.youtube import KEY, YouTube

_NOTHING_BUT_LOOPBACK = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@contextmanager
def chromium():
    path = shutil.which(os.environ.get("TIRAI_TEST_CHROMIUM", "chromium"))
    assert path, "needs Chromium, on the path or named by TIRAI_TEST_CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[_NOTHING_BUT_LOOPBACK])


@contextmanager
def installation(home, **settings):
    """A new installation with no key, whose calls to YouTube and X reach the stand-ins."""
    with YouTube() as youtube, X() as x:
        env = {name: url for name, url in (youtube.env | x.env).items() if name.endswith("_URL")}
        with serve(home, env=env | settings) as server:
            yield server, youtube, x


@contextmanager
def logged_in(browser, server, **options):
    """The owner's page. A script's error or a breach of the security policy fails the caller."""
    options = {"locale": "en-GB", "timezone_id": "Asia/Jakarta"} | options
    with browser.new_context(base_url=server.url, **options) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        page.goto(server.login_url)
        yield page
    assert faults == []


def paste(page, link, watch=False):
    page.goto("/")
    page.locator("[name=links]").fill(link)
    page.locator("[name=watch]").set_checked(watch)
    page.locator("[name=links]").press("Enter")
    page.wait_for_url("**/scans/*")


def save_key(page, key=KEY):
    page.locator("[name=key]").fill(key)
    with page.expect_navigation():
        page.locator("[name=key]").press("Enter")


def sign_in(page, stand_in):
    """The guide's last steps. The stand-in gives consent, so the real page is never asked for."""

    def consent(route):
        url = route.fetch(max_redirects=0).headers["location"]
        state, code = stand_in.consent(url)
        (callback,) = parse_qs(urlsplit(url).query)["redirect_uri"]
        location = f"{callback}?{urlencode({'state': state, 'code': code})}"
        route.fulfill(status=303, headers={"location": location})

    page.goto(f"/connections/{stand_in.platform}")
    client = {"client_id": "client-id", "client_secret": "secret-of-client"}
    if stand_in.platform == "youtube":
        content = json.dumps({"web": client}).encode()
        file = {"name": "client.json", "mimeType": "application/json", "buffer": content}
        page.locator("[name=file]").set_input_files(file)
    else:
        for name, value in client.items():
            page.locator(f"[name={name}]").fill(value)
    with page.expect_navigation():
        page.locator("form[action$=client] button").first.click()
    page.route("**/connections/*/login", consent, times=1)
    page.locator(f"form[action$='{stand_in.platform}/login'] button").click()
    page.locator("main > .notice.good").wait_for()
