import pytest

from tirai.errors import TiraiError
from tirai.settings import Settings, load_settings


def test_variables_are_read_and_empty_ones_ignored(monkeypatch):
    monkeypatch.setenv("TIRAI_ALLOWED_HOSTS", "a.example, b.example")
    monkeypatch.setenv("TIRAI_REDIS_URL", "")
    monkeypatch.setenv("TIRAI_LOG_LEVEL", "DEBUG")
    settings = load_settings()
    assert settings.allowed_hosts == ["a.example", "b.example"]
    assert (settings.redis_url, settings.log_level) == (None, "debug")


def test_a_bad_variable_is_named(monkeypatch):
    monkeypatch.setenv("TIRAI_X_BUDGET", "banyak")
    with pytest.raises(TiraiError, match="TIRAI_X_BUDGET"):
        load_settings()


def test_secrets_do_not_show():
    settings = Settings(youtube_api_key="rahasia", database_url="postgresql://u:rahasia@h/d")
    assert "rahasia" not in f"{settings} {settings!r}"


def test_the_secret_key_is_made_once_for_its_owner_alone(tmp_path):
    home = tmp_path / "new"
    assert Settings(home=home).get_secret_key() == Settings(home=home).get_secret_key()
    assert [path.stat().st_mode & 0o077 for path in (home, *home.iterdir())] == [0, 0]
