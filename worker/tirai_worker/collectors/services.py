"""Facts about YouTube and X, and their clients, whose libraries are slow to import."""

from typing import TYPE_CHECKING

from tirai.settings import Settings
from tirai_worker.collectors.client import Login

if TYPE_CHECKING:
    from tirai_worker.collectors.x_client import XClient
    from tirai_worker.collectors.youtube_client import YouTubeClient

YOUTUBE_ORIGIN = "https://youtube.googleapis.com"
X_ORIGIN = "https://api.x.com"

# YouTube quota units; any other list costs 1.
WRITE_COST = 50
CHAT_POLL_COST = 5
# Thousandths of a dollar on X.
POST_PRICE = 5
USER_PRICE = 10

HOW_TO_GET_A_KEY = {
    "youtube": (
        "Create a project at https://console.cloud.google.com, enable YouTube Data API v3, and "
        "under Credentials create an API key. It is free. Then set TIRAI_YOUTUBE_API_KEY, or "
        "paste the key in the dashboard."
    ),
    "x": (
        "Create an app at https://console.x.com, buy credits (X charges for each post read) and "
        "copy its bearer token. Then set TIRAI_X_BEARER_TOKEN, or paste the token in the dashboard."
    ),
}


def open_youtube(settings: Settings, access: str | Login) -> YouTubeClient:
    """`access` is a key or a login."""
    from tirai_worker.collectors.youtube_client import YouTubeClient

    return YouTubeClient(access, (settings.youtube_api_url or YOUTUBE_ORIGIN).rstrip("/"))


def open_x(settings: Settings, access: str | Login) -> XClient:
    from tirai_worker.collectors.x_client import XClient

    origin = (settings.x_api_url or X_ORIGIN).rstrip("/")
    return XClient(access, origin, names=settings.x_author_names)


def most_for_a_post(*, names: bool) -> int:
    """Its price on X, were it by a new author."""
    return POST_PRICE + USER_PRICE * names
