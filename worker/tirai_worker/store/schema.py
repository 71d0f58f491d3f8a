"""Bringing a database to the present tables. Alembic is loaded only when there is work for it."""

import threading
from pathlib import Path

import sqlalchemy as sa

from tirai.errors import TiraiError

MIGRATIONS = Path(__file__).parent / "migrations"
# A migration's file name starts with its revision.
REVISIONS = sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py"))

_ALEMBIC = threading.Lock()  # it keeps its context in module globals


def is_current(db: sa.Connection) -> bool:
    if not sa.inspect(db).has_table("alembic_version"):
        return False
    revision = db.scalar(sa.text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in REVISIONS:
        raise TiraiError(
            f"The database is at revision {revision}, which this Tirai does not know. "
            "Upgrade Tirai, or check TIRAI_DATABASE_URL."
        )
    return revision == REVISIONS[-1]


def upgrade(db: sa.Connection, revision: str = "head") -> None:
    """Migrate inside the caller's transaction; of processes that start together, one does it."""
    from alembic import command
    from alembic.config import Config

    if db.dialect.name == "postgresql":
        db.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('tirai'))")
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, revision)
