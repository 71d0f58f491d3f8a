"""Numbers, times and comments as the templates show them."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta, tzinfo
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo

from babel import dates, numbers
from flask import g, request

from tirai.verdict import Span
from tirai_api.dashboard.language import language

_STEP_PATTERNS = {
    "minute": "HH:mm",
    "hour": "d MMM HH:mm",
    "day": "d MMM",
    "week": "d MMM y",
    "month": "MMM y",
}


def zone() -> tzinfo:
    """The browser's, once its script has told it; until then, the server's."""
    if "zone" not in g:
        try:
            g.zone = ZoneInfo(request.cookies["tirai_zone"])
        except KeyError, ValueError, OSError:
            g.zone = datetime.now().astimezone().tzinfo
    return g.zone


def number(value: float) -> str:
    return numbers.format_decimal(value, locale=language())


def percent(share: float, digits: int = 1) -> str:
    return numbers.format_percent(share, f"0.{'#' * digits}%" if digits else "0%", language())


def dollars(value: float) -> str:
    return "US$" + numbers.format_decimal(value, "#,##0.00#", language())


def moment(time: datetime) -> str:
    local = time.astimezone(zone())
    return f"{dates.format_datetime(local, 'd MMM y, HH:mm', locale=language())} {local:%Z}"


def exact(time: datetime, where: tzinfo | None = None) -> str:
    return time.astimezone(where or zone()).isoformat(" ", "seconds")


def ago(time: datetime) -> str:
    """`5 minutes ago`, or `in 3 days`."""
    return dates.format_timedelta(
        time - datetime.now(UTC), threshold=1.5, add_direction=True, locale=language()
    )


def duration(seconds: float) -> str:
    return dates.format_timedelta(timedelta(seconds=seconds), threshold=1, locale=language())


def step_name(start: datetime, step: str) -> str:
    """Days and longer steps are counted in UTC, so only the shorter ones become local."""
    shown = start.astimezone(zone()) if step in ("minute", "hour") else start
    return dates.format_datetime(shown, _STEP_PATTERNS[step], locale=language())


def pieces(text: str, spans: Sequence[Span]) -> list[tuple[str, bool]]:
    """The text cut into runs, each with whether it drove the verdict. Spans may overlap."""
    if not spans:
        return [(text, False)]
    driving = {place for span in spans for place in range(span["start"], span["end"])}
    runs = groupby(enumerate(text), key=lambda pair: pair[0] in driving)
    return [("".join(letter for _, letter in run), marked) for marked, run in runs]


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (number, percent, dollars, moment, exact, ago, duration, pieces)
}
