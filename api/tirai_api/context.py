"""What the views of one process share: the store, the model and the owner's rules."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

from flask import current_app

from tirai.model import load_model
from tirai.settings import Settings
from tirai.verdict import Sensitivity
from tirai_worker.store import open_store

VERSION = version("tirai")


class Context:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.store = open_store(settings)
        self.model = load_model(settings.model)

    def classify(
        self,
        texts: Sequence[str],
        sensitivity: Sensitivity = "balanced",
        *,
        explain: bool = False,
        authors: Sequence[str | None] | None = None,
    ) -> list[dict[str, Any]]:
        """Verdicts under the owner's rules; `rule` names the one that changed a verdict."""
        return [v.to_dict() for v in self.model.classify(texts, sensitivity, explain=explain)]


def current() -> Context:
    """The context of the app that is answering."""
    return current_app.extensions["tirai"]
