"""Running stand-ins, named in the environment. Ask for them before any fixture that reads it."""

import pytest

from tests.standins.x import X
from tests.standins.youtube import YouTube


def _running(stand_in, monkeypatch):
    with stand_in:
        for name, value in stand_in.env.items():
            monkeypatch.setenv(name, value)
        yield stand_in


@pytest.fixture
def youtube(monkeypatch):
    yield from _running(YouTube(), monkeypatch)


@pytest.fixture
def x(monkeypatch):
    yield from _running(X(), monkeypatch)
