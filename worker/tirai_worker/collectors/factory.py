"""Gives a platform's target its collector, with the owner's credentials."""

from tirai_worker.collectors.base import Collector, Pause
from tirai_worker.collectors.client import NAMES
from tirai_worker.collectors.targets import Target
from tirai_worker.collectors.x import XCollector
from tirai_worker.collectors.x_client import HOW_TO_GET_A_TOKEN, XClient
from tirai_worker.collectors.x_stream import XStreamCollector
from tirai_worker.collectors.youtube import YouTubeCollector
from tirai_worker.collectors.youtube_client import HOW_TO_GET_A_KEY, YouTubeClient
from tirai_worker.credentials import oauth, vault
from tirai_worker.store import Store

HOW_TO = {"youtube": HOW_TO_GET_A_KEY, "x": HOW_TO_GET_A_TOKEN}


def require_access(store: Store, target: Target) -> None:
    """Raise `Pause`, saying how to obtain a key, if the target needs one and there is none."""
    if target.platform != "file":
        _access(store, target.platform)


def open_collector(
    store: Store, target: Target, *, watch: bool = False, budget: int | None = None
) -> Collector:
    """`budget` is the most that this collector may spend on X, in thousandths of a dollar."""
    key, login = _access(store, target.platform)
    if target.platform == "youtube":
        youtube = YouTubeClient(key, login, store.settings.youtube_api_url)
        return YouTubeCollector(youtube, target, watch=watch)
    kind = XStreamCollector if watch and target.kind == "stream" else XCollector
    return kind(XClient(key, login, store.settings.x_api_url), target, watch=watch, budget=budget)


def _access(store: Store, platform: str) -> tuple[str | None, oauth.StoredLogin | None]:
    """A key reads without expiring, so the login serves only where there is none."""
    if key := vault.get_key(store, platform):
        return key, None
    if login := oauth.find_login(store, platform):
        return None, login
    raise Pause("missing_key", f"Reading {NAMES[platform]} needs a key. {HOW_TO[platform]}")
