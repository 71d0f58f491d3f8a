"""Whether the owner's keys and logins work."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Literal

from tirai.errors import TiraiError
from tirai_worker import budgets
from tirai_worker.collectors.base import Pause, Retry, Skip
from tirai_worker.collectors.client import NAMES
from tirai_worker.collectors.services import HOW_TO_GET_A_KEY, open_x, open_youtube
from tirai_worker.credentials import oauth, vault
from tirai_worker.credentials.connections import Connection, connection
from tirai_worker.store import Store


@dataclass(frozen=True)
class Check:
    name: str
    state: Literal["ok", "missing", "refused", "unreachable"]
    advice: str = ""
    is_bad_key: bool = False  # rather than a good one without credits


def connections(store: Store) -> list[Connection]:
    """Asks no service."""
    return [connection(store, platform) for platform in NAMES]


def check(store: Store) -> list[Check]:
    """Try each key and login. It costs one unit of YouTube quota and nothing on X."""
    checks = []
    for found in connections(store):
        platform, name = found.platform, NAMES[found.platform]
        if found.key:
            checks.append(_try(f"{name} key", partial(_use_saved_key, store, platform)))
        else:
            checks.append(Check(f"{name} key", "missing", HOW_TO_GET_A_KEY[platform]))
        if found.login:
            checks.append(_try(f"{name} login", partial(_use_login, store, platform)))
        else:
            advice = f"To act on comments, connect {name} in the dashboard."
            checks.append(Check(f"{name} login", "missing", advice))
    return checks


def save_tested_key(store: Store, platform: str, value: str) -> Check:
    """Keep a key unless the platform refuses it, so that a slip never replaces a good one."""
    name, key = NAMES[vault.known(platform)], vault.checked(value, "key")
    found = _try(f"{name} key", partial(_use_key, store, platform, key))
    if found.is_bad_key:
        raise TiraiError(found.advice)
    vault.save_key(store, platform, key)
    return found


def _try(name: str, use: Callable[[], None]) -> Check:
    try:
        use()
    except Retry as error:
        return Check(name, "unreachable", str(error))
    except Skip:
        pass  # the service took the key before it refused the question
    except Pause as pause:
        return Check(name, "ok" if pause.until else "refused", str(pause), pause.code == "bad_key")
    except TiraiError as error:
        return Check(name, "refused", str(error))
    return Check(name, "ok")


def _use_saved_key(store: Store, platform: str) -> None:
    _use_key(store, platform, vault.get_key(store, platform) or "")


def _use_key(store: Store, platform: str, key: str) -> None:
    if platform == "x":
        with closing(open_x(store.settings, key)) as x:
            x.call(x.rules.get_rules)
        return
    with closing(open_youtube(store.settings, key)) as youtube:
        youtube.call("channels.list", part="id", forHandle="@YouTube")
    budgets.record(store, platform, units=youtube.spent)


def _use_login(store: Store, platform: str) -> None:
    login = oauth.StoredLogin(store, platform)
    login.renew(login.token())
