import json
import logging

import pytest

from tirai.logs import Formatter


def line(as_json, message, **extra):
    record = logging.makeLogRecord({"msg": message, "levelname": "INFO", "name": "tirai", **extra})
    return Formatter(as_json).format(record)


def test_fields_become_json_on_one_line():
    logged = line(True, "scan done", scan=3, title="dua\nbaris")
    assert "\n" not in logged
    assert json.loads(logged).items() >= {"event": "scan done", "level": "info", "scan": 3}.items()


@pytest.mark.parametrize("as_json", [True, False])
@pytest.mark.parametrize(
    "text",
    ["GET /v3/videos?key=rahasia&a=1", "Bearer rahasia", "redis://:rahasia@host", "token=rahasia"],
)
def test_secrets_are_masked(as_json, text):
    logged = line(as_json, text, error=text)
    assert "rahasia" not in logged and "***" in logged
    assert not as_json or json.loads(logged)
