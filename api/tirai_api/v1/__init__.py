"""The JSON API: a blueprint a topic."""

from flask import Flask

from tirai_api.v1 import actions, classify, connections, review, rules, scans


def register(app: Flask) -> None:
    for topic in (classify, scans, review, rules, actions, connections):
        app.register_blueprint(topic.blueprint, url_prefix="/v1")
