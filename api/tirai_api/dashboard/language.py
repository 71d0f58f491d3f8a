"""Indonesian and English, for the pages' own sentences and for the services' messages."""

import io
import re
from datetime import timedelta
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel.messages import Catalog, mofile, pofile
from flask import Blueprint, g, request
from flask.typing import ResponseReturnValue
from jinja2 import Environment

from tirai_api.auth import public
from tirai_api.dashboard.navigation import back

LANGUAGES = {"id": "Indonesia", "en": "English"}
LOCALES = Path(__file__).parent / "locales"

_COOKIE = "tirai_language"
_LONGEST_LINE = 1000

blueprint = Blueprint("language", __name__)


@blueprint.get("/language/<any(id, en):code>")
@public
def choose(code: str) -> ResponseReturnValue:
    response = back()
    response.set_cookie(_COOKIE, code, max_age=timedelta(days=365), samesite="Lax")
    return response


def language() -> str:
    """The one that was chosen, or else the browser's."""
    if "language" not in g:
        accepted = (tag.partition("-")[0].lower() for tag, _ in request.accept_languages)
        wanted = (request.cookies.get(_COOKIE), *accepted)
        g.language = next((code for code in wanted if code in LANGUAGES), "id")
    return g.language


def install(templates: Environment) -> None:
    templates.add_extension("jinja2.ext.i18n")
    templates.install_gettext_callables(gettext, ngettext, newstyle=True)  # type: ignore[attr-defined]
    templates.globals.update(language=language, languages=LANGUAGES)


def gettext(message: str) -> str:
    return _pages(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _pages(language()).ngettext(singular, plural, count)


def told(message: object) -> str:
    """A service's message, which is stored and raised in English, as the owner should read it.

    In `services.po`, `{}` stands for a part that varies; such a part may be a message itself.
    """
    lines = str(message).splitlines()
    return "\n".join(_translate(line[:_LONGEST_LINE], language()) for line in lines)


def read_catalog(code: str, name: str) -> Catalog:
    with (LOCALES / code / f"{name}.po").open("rb") as file:
        return pofile.read_po(file)


def _translate(message: str, code: str) -> str:
    for pattern, translation in _services(code):
        if match := pattern.fullmatch(message):
            return translation.format(*(_translate(part, code) for part in match.groups()))
    return message


@cache
def _pages(code: str) -> NullTranslations:
    if code == "en":
        return NullTranslations()
    mofile.write_mo(compiled := io.BytesIO(), read_catalog(code, "pages"))
    compiled.seek(0)
    return GNUTranslations(compiled)


@cache
def _services(code: str) -> list[tuple[re.Pattern[str], str]]:
    return [
        (re.compile("(.*?)".join(map(re.escape, str(entry.id).split("{}")))), str(entry.string))
        for entry in read_catalog(code, "services")
        if entry.id
    ]
