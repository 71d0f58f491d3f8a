import subprocess
import sys
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from tirai.errors import TiraiError
from tirai.settings import Settings
from tirai_worker.store import Store, StoreError, batches, comments, open_store, schema
from tirai_worker.store import tables as t


def test_the_migrations_make_the_present_tables(any_store):
    with any_store.read() as db:
        differences = compare_metadata(MigrationContext.configure(db), t.metadata)
    indexes = {"comments_searched", "queue_author_id", "queue_author_name", "queue_container_id"}
    by_dialect = set() if any_store.is_sqlite else {*indexes, "queue_search"}
    assert {change[1].name for change in differences} <= by_dialect


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_store_of_the_first_release_opens_with_its_rows(request, database):
    url = request.getfixturevalue("postgres_url") if database == "postgresql" else None
    old = Store(Settings(database_url=url))
    with old.write() as db:
        schema.upgrade(db, "0001")
        db.exec_driver_sql(
            "INSERT INTO actions (platform, external_id, subject, action, state, actor, created_at,"
            " attempts) VALUES ('youtube', 'a', 'youtube/a', 'hold', 'done', 'owner', 1, 0)"
        )
    old.close()
    with closing(open_store(old.settings)) as store, store.read() as db:
        [action] = db.execute(sa.select(t.actions))
    assert (action.external_id, action.state, action.chat_token) == ("a", "done", None)


def test_waiting_comments_line_up_with_the_table():
    assert comments.Row._fields == (
        *("id", "scan_id", "target_id"),
        *batches.Waiting._fields,
        *("collected_at", "expires_at"),
        *comments.VERDICT_COLUMNS,
        *("decision", "decided_at", "moderation", "is_repeat"),
    )


def test_processes_may_start_together_on_a_new_database(postgres_url):
    script = (
        "import sys; from tirai.settings import Settings\n"
        "from tirai_worker.store import open_store\n"
        "print(*(open_store(Settings(database_url=u)).name for u in (None, sys.argv[1])))"
    )
    command = [sys.executable, "-c", script, postgres_url]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [process.returncode for process in processes] == [0, 0]


def test_a_newer_database_is_refused_and_left_alone(store):
    with store.write() as db:
        db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(TiraiError, match="Upgrade Tirai"):
        open_store(store.settings)


def test_a_failed_transaction_leaves_nothing(any_store):
    with pytest.raises(ZeroDivisionError), any_store.write() as db:
        db.execute(t.installation.delete())
        raise ZeroDivisionError
    assert any_store.name


def test_the_database_is_for_its_owner_alone(store, home):
    assert {path.stat().st_mode & 0o077 for path in home.glob("tirai.db*")} == {0}


@pytest.mark.parametrize("url", ["mysql://u:rahasia@host/d", "rahasia", "sqlite://"])
def test_a_bad_url_is_explained_without_its_password(url):
    with pytest.raises(TiraiError, match="TIRAI_DATABASE_URL must") as refusal:
        open_store(Settings(database_url=url))
    assert "rahasia" not in str(refusal.value)


def test_a_file_that_is_no_database_is_explained(home):
    (home / "tirai.db").write_text("bukan basis data " * 100)
    with pytest.raises(StoreError, match="not a database"):
        open_store(Settings())
