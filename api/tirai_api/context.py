"""What the views of one process share: the store, the model and the owner's rules."""

import time
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from flask import Flask, Response, current_app, g, request

from tirai.model import load_model
from tirai.rules import Rules
from tirai.settings import Settings
from tirai.verdict import Sensitivity
from tirai_api.pooling import PooledModel
from tirai_worker.review import rules
from tirai_worker.store import StoreError, open_store

VERSION = version("tirai")

_RULES_SECONDS = 1.0  # how soon a rule that another process stored takes hold


class Context:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = open_store(settings)
        self.model = PooledModel(load_model(settings.model))
        self._rules = rules.load(self.store)
        self._rules_until = 0.0

    def classify(
        self,
        texts: Sequence[str],
        sensitivity: Sensitivity = "balanced",
        *,
        explain: bool = False,
        authors: Sequence[str | None] | None = None,
    ) -> list[dict[str, Any]]:
        """Verdicts under the owner's rules; `rule` names the one that bore on a verdict."""
        judged = self._rules_in_force().judge(
            self.model, texts, sensitivity, authors=authors, explain=explain
        )
        return [
            verdict.to_dict() | {"rule": rule} if rule else verdict.to_dict()
            for verdict, rule in zip(*judged, strict=True)
        ]

    def expire_rules(self) -> None:
        self._rules_until = 0.0

    def _rules_in_force(self) -> Rules:
        """While the database is away, judging goes on with the rules that were read last."""
        if time.monotonic() >= self._rules_until:
            self._rules_until = time.monotonic() + _RULES_SECONDS
            with suppress(StoreError):
                self._rules = rules.load(self.store)
        return self._rules


def register(app: Flask, settings: Settings) -> None:
    app.extensions["tirai"] = Context(settings)
    app.after_request(_notice_changes)


def current() -> Context:
    """The context of the app that is answering."""
    return current_app.extensions["tirai"]


def _notice_changes(response: Response) -> Response:
    if g.get("needed_scope") == "owner" and request.method != "GET":
        current().expire_rules()
    return response
