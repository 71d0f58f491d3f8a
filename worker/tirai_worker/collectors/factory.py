"""Gives a platform's target its collector, with the owner's credentials."""

from tirai_worker.collectors.base import Collector, Pause
from tirai_worker.collectors.client import NAMES, Login
from tirai_worker.collectors.services import HOW_TO_GET_A_KEY, open_x, open_youtube
from tirai_worker.collectors.targets import Target
from tirai_worker.credentials import oauth, vault
from tirai_worker.store import Store


def require_access(store: Store, target: Target) -> None:
    """Raise `Pause`, saying how to obtain a key, if the target needs one and there is none."""
    if target.platform != "file":
        _access(store, target.platform)


def open_collector(
    store: Store, target: Target, *, watch: bool = False, budget: int | None = None
) -> Collector:
    """`budget` is the most that this collector may spend on X, in thousandths of a dollar."""
    access = _access(store, target.platform)
    if target.platform == "youtube":
        from tirai_worker.collectors.youtube import YouTubeCollector

        return YouTubeCollector(open_youtube(store.settings, access), target, watch=watch)

    from tirai_worker.collectors.x import XCollector
    from tirai_worker.collectors.x_stream import XStreamCollector

    kind = XStreamCollector if watch and target.kind == "stream" else XCollector
    return kind(open_x(store.settings, access), target, watch=watch, budget=budget)


def _access(store: Store, platform: str) -> str | Login:
    """A key reads without expiring, so the login serves only where there is none."""
    if access := vault.get_key(store, platform) or oauth.find_login(store, platform):
        return access
    advice = HOW_TO_GET_A_KEY[platform]
    raise Pause("missing_key", f"Reading {NAMES[platform]} needs a key. {advice}")
