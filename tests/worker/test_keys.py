import pytest

from tirai.errors import TiraiError
from tirai_worker import keys
from tirai_worker.store import tables


def find(store, token):
    return keys.find_key(store, keys.digest_of(token))


def test_a_key_is_stored_only_as_a_hash_and_works_until_revoked(any_store):
    token = keys.create_key(any_store, "forum", "submit", rate_limit=10)
    owner = keys.owner_token(any_store, "secret")
    with any_store.read() as db:
        stored = str(db.execute(tables.keys.select()).all())
    assert token not in stored and owner not in stored

    key = find(any_store, token)
    assert (key.name, key.rate_limit) == ("forum", 10)
    assert [key.allows(scope) for scope in keys.SCOPES] == [True, True, False]
    assert find(any_store, token + "a") is None
    assert keys.revoke_key(any_store, key.id).revoked_at
    assert find(any_store, token) is None


def test_the_owners_token_lasts_until_it_is_revoked_or_the_secret_changes(store):
    token = keys.owner_token(store, "secret")
    assert keys.owner_token(store, "secret") == token
    assert keys.owner_token(store, "another") != token
    keys.revoke_key(store, find(store, token).id)
    renewed = keys.owner_token(store, "secret")
    assert renewed != token
    assert find(store, renewed).scope == "owner"


@pytest.mark.parametrize("key_id", [0, 7, 10**30])
def test_revoking_an_unknown_key_says_so(store, key_id):
    with pytest.raises(TiraiError, match="no key"):
        keys.revoke_key(store, key_id)
