import pytest
from typer.testing import CliRunner

from tirai.errors import TiraiError
from tirai_cli.keys import app
from tirai_worker import keys


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def test_create_list_and_revoke(store):
    token = run("create", "[forum]", "--scope", "classify", "--rate-limit", "60").strip()
    key = keys.find_key(store, keys.digest_of(token))
    listed = run("list")
    assert all(word in listed for word in ("[forum]", token[:12], "classify", "60/min", "active"))
    assert token not in listed
    run("revoke", str(key.id))
    assert "revoked" in run("list")


def test_login_prints_the_owners_link(store):
    token = keys.owner_token(store, store.settings.get_secret_key())
    assert run("login", "--url", "https://t.example/") == f"https://t.example/login?token={token}\n"


def test_a_key_is_revoked_by_its_name_or_by_itself(store):
    tokens = [keys.create_key(store, name, "classify") for name in ("forum", "toko", "toko")]
    for unclear in ("toko", "lain"):
        with pytest.raises(TiraiError, match="tirai keys list"):
            run("revoke", unclear)
    assert run("revoke", "forum") == "Revoked key 1 (forum).\n"
    assert run("revoke", tokens[2]) == "Revoked key 3 (toko).\n"
    assert [bool(key.revoked_at) for key in keys.list_keys(store)] == [True, False, True]
