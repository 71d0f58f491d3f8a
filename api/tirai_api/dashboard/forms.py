"""Reading forms, and telling the owner how they fared."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import flash, request
from flask.typing import ResponseReturnValue

from tirai.errors import TiraiError
from tirai_api.dashboard.language import gettext, told
from tirai_api.dashboard.navigation import back
from tirai_worker.store import StoreError

_LONGEST_FLASH = 500  # they travel in the cookie

View = Callable[..., ResponseReturnValue]


def succeed(message: str) -> None:
    flash(message[:_LONGEST_FLASH], "good")


def complain(message: str) -> None:
    flash(message[:_LONGEST_FLASH], "bad")


def complains(view: View) -> View:
    """What the owner can mend is shown on the page that the form was on."""

    @wraps(view)
    def guarded(**arguments: Any) -> ResponseReturnValue:
        try:
            return view(**arguments)
        except StoreError:
            raise
        except TiraiError as error:
            complain(told(error))
            return back()

    return guarded


def amount(field: str, most: float) -> float | None:
    """A positive number, or None for an empty field."""
    text = request.form.get(field, "").strip()
    try:
        value = float(text) if text else None
    except ValueError:
        value = math.nan
    if value is not None and not 0 < value <= most:
        raise TiraiError(gettext("Enter a number above 0, and at most %(most)d.") % {"most": most})
    return value


def ids(field: str) -> list[int]:
    """Ids in one field, between spaces: a form may have only so many fields."""
    words = request.form.get(field, "").split()
    return [int(word) for word in words if word.isdecimal() and len(word) < 20]
