import socket

import pytest
from typer.testing import CliRunner

from tirai_cli.doctor import app
from tirai_worker.credentials import vault


def doctor(**settings):
    env = {f"TIRAI_{name.upper()}": str(value) for name, value in settings.items()}
    return CliRunner().invoke(app, env=env, catch_exceptions=False)


def test_a_fresh_installation_passes_and_learns_how_to_connect():
    result = doctor()
    assert result.exit_code == 0
    assert "SQLite" in result.stdout and "TIRAI_YOUTUBE_API_KEY" in result.stdout


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("model", "missing.tirai"),
        ("database_url", "postgresql://tirai:rahasia@127.0.0.1:{port}/tirai"),
        ("database_url", "rahasia"),
        ("redis_url", "redis://:rahasia@127.0.0.1:{port}"),
        ("redis_url", "rahasia"),
    ],
)
def test_a_broken_part_fails_and_names_its_setting_but_no_password(setting, value):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        result = doctor(**{setting: value.format(port=closed.getsockname()[1])})
    assert result.exit_code == 1
    assert f"TIRAI_{setting.upper()}" in result.stdout
    assert "rahasia" not in result.stdout


def test_redis_without_a_worker_fails(redis_url):
    result = doctor(redis_url=redis_url)
    assert (result.exit_code, "tirai worker" in result.stdout) == (1, True)


def test_a_secret_key_that_does_not_open_the_saved_keys_fails(youtube, store):
    vault.save_key(store, "youtube", "kunci")
    assert doctor().exit_code == 0
    result = doctor(secret_key="b" * 64)
    assert (result.exit_code, "same TIRAI_SECRET_KEY" in result.stdout) == (1, True)
