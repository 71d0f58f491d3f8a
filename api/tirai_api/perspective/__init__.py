"""A drop-in for Google's Perspective API."""

from flask import Flask

from tirai_api import errors
from tirai_api.perspective.refusals import PATHS, google_form
from tirai_api.perspective.routes import blueprint


def register(app: Flask) -> None:
    app.register_blueprint(blueprint)
    errors.use_form(app, PATHS, google_form)
