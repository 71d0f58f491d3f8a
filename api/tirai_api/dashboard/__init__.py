"""The owner's pages: server-rendered, one blueprint a topic, over the worker's services."""

import mimetypes

from flask import Blueprint, Flask, render_template
from jinja2 import StrictUndefined

from tirai_api import auth, errors
from tirai_api.context import VERSION
from tirai_api.dashboard import (
    acting,
    audit,
    charts,
    connections,
    extension,
    formats,
    home,
    language,
    navigation,
    reports,
    review,
    rules,
    scans,
    vocabulary,
)

_TOPICS = (home, scans, reports, review, acting, rules, audit, connections, extension, language)

blueprint = Blueprint("dashboard", __name__, static_folder="static", template_folder="templates")
for _topic in _TOPICS:
    blueprint.register_blueprint(_topic.blueprint)


def register(app: Flask) -> None:
    # Windows takes this from its registry, where it is often one that browsers refuse to run.
    mimetypes.add_type("text/javascript", ".js")
    app.register_blueprint(blueprint)
    templates = app.jinja_env
    templates.undefined = StrictUndefined
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters.update(formats.FILTERS, told=language.told)
    templates.globals.update(
        to=navigation.to,
        word=vocabulary.word,
        choices=vocabulary.choices,
        columns=charts.columns,
        owner=auth.caller,
        version=VERSION,
    )
    language.install(templates)
    errors.use_page(app, _error_page)


def _error_page(status: int, code: str, message: str) -> str:
    template = "login.html" if status == 401 else "error.html"
    return render_template(template, status=status, code=code, message=message)
