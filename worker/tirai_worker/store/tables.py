"""The tables. A change here needs a migration in `migrations/versions`."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import Boolean, Column, Double, Index, Integer, LargeBinary, Table

from tirai_worker.store.columns import Id, Json, Text, Time, now

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
    }
)


def _table(name: str, *items: Any) -> Table:
    """A table whose ids are never used twice."""
    key: Column[int] = Column("id", Id, primary_key=True)
    return Table(name, metadata, key, *items, sqlite_autoincrement=True)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _count(name: str) -> Column[int]:
    return _required(name, sa.BigInteger, default=0)


def _created() -> Column[Any]:
    return _required("created_at", Time, default=now)


def _child_of(table: str, name: str, **options: Any) -> Column[int]:
    parent = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return Column(name, Id, parent, nullable=False, **options)


def _lease() -> list[Column[Any]]:
    """What makes a row a piece of work: see `tirai_worker.jobs.leases`."""
    return [
        Column("run_at", Time),  # when it is next due; NULL while there is nothing to do
        Column("lease", Text),
        Column("leased_until", Time),
        _count("attempts"),
    ]


def _partial(name: str, *columns: str, where: Any, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=where, postgresql_where=where)


TALLIES = ("comments", "flagged", "hate", "abusive", "gambling")

# One random name, which keeps installations that share a Redis apart.
installation = Table("installation", metadata, Column("name", Text, primary_key=True))

scans = _table(
    "scans",
    _required("name", Text),
    _required("state", Text),  # running, paused, done, failed, cancelled, deleting
    _required("stopped", Boolean, default=False),  # by the owner, so only the owner restarts it
    _required("watch", Boolean, default=False),
    _required("sensitivity", Text),
    Column("model", Text),
    Column("max_comments", sa.BigInteger),
    _required("x_budget", Double),
    _count("collected"),
    *map(_count, TALLIES),
    _count("set_aside"),
    _count("expired"),
    _created(),
    Column("finished_at", Time),
)

targets = _table(
    "targets",
    _child_of("scans", "scan_id"),
    _required("source", Text),  # what the user gave: a link, or a file's name
    _required("platform", Text),
    _required("kind", Text),
    _required("ref", Text),
    Column("options", Json),
    Column("title", Text),
    _required("live", Boolean, default=False),  # goes ahead of bulk work
    _required("state", Text),  # running, paused, done, failed, cancelled
    Column("reason", Text),  # a code for why it is paused or failed
    Column("message", Text),
    Column("resume_at", Time),
    Column("notices", Json),
    Column("cursor", Json),
    _count("collected"),
    Column("expected", sa.BigInteger),
    Column("caught_up_at", Time),
    *_lease(),
    Index("targets_of_scan", "scan_id", "state"),
    Index("targets_due", "run_at"),
)

# Collected comments wait here for their verdicts. One transaction removes a batch and stores its
# comments, which is why each is stored exactly once.
batches = _table(
    "batches",
    _child_of("scans", "scan_id"),
    _required("target_id", Id),
    _required("live", Boolean),
    _required("size", Integer),
    _created(),
    *_lease(),
    Index("batches_of_scan", "scan_id"),
)

# Apart from their batches, because SQLite would write them again at each change of a lease.
payloads = Table(
    "payloads",
    metadata,
    _child_of("batches", "batch_id", primary_key=True),
    _required("data", LargeBinary),
)

# Queries reach the partial indexes only if they have this very clause.
IS_FLAGGED = sa.literal_column("flagged", Boolean) == sa.true()

comments = Table(
    "comments",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # rises in collection order
    _required("scan_id", Id),
    _required("target_id", Id),
    _required("platform", Text),
    _required("kind", Text),
    Column("external_id", Text),
    Column("parent_id", Text),
    Column("container_id", Text),  # the video, live chat or conversation
    Column("text", Text),  # NULL once the platform's terms had it deleted
    Column("author_id", Text),
    Column("author_name", Text),
    _required("by_owner", Boolean, default=False),
    Column("url", Text),
    Column("published_at", Time),
    Column("fields", Json),  # the other columns of an uploaded row
    _required("collected_at", Time, default=now),
    Column("expires_at", Time),
    _required("flagged", Boolean),
    _required("labels", Integer),  # a bit for each of `verdicts.LABEL_BITS`
    _required("hate", Double),
    _required("abusive", Double),
    _required("gambling", Double),
    Column("hate_target", Text),
    _required("categories", Integer, default=0),  # a bit for each of `verdicts.CATEGORY_BITS`
    Column("hate_level", Text),
    Column("reason", Text),  # set when something other than the model decided, such as a rule
    _required("severity", Double),
    Column("group_key", sa.BigInteger),  # shared by near-identical flagged comments
    Column("plain", Text),  # a flagged text without its disguises, if it has any, for search
    Column("error", Text),  # set on a comment that could not be judged
    Column("decision", Text),  # NULL until reviewed
    Column("decided_at", Time),
    Column("moderation", Text),  # the state that the platform last confirmed
    # Of a comment that several scans hold, every copy but one.
    _required("is_repeat", Boolean, server_default=sa.false()),
    Index("comments_of_scan", "scan_id", "id"),
    _partial("comments_external", "external_id", where=sa.text("external_id IS NOT NULL")),
    _partial("comments_expiring", "scan_id", "expires_at", where=sa.text("expires_at IS NOT NULL")),
    _partial(
        "comments_worst",
        *("decision", "severity", "id", "scan_id", "labels", "categories", "group_key"),
        *("hate", "abusive", "gambling", "reason"),
        where=IS_FLAGGED,
    ),
    _partial(
        "comments_grouped", "group_key", "decision", "severity", "id", "scan_id", where=IS_FLAGGED
    ),
    # Holds all that the queue filters on. PostgreSQL limits the size of an index entry, so the
    # migration gives it other indexes.
    _partial(
        "comments_searched",
        *("decision", "severity", "id", "scan_id", "labels", "categories", "group_key", "flagged"),
        *("hate", "abusive", "gambling", "reason", "platform", "kind", "by_owner"),
        *("container_id", "author_id", "author_name", "plain", "text"),
        where=IS_FLAGGED,
    ).ddl_if(dialect="sqlite"),
)

# Running totals, so that reports never read the comments. See `tirai_worker.store.totals`.
totals = Table(
    "totals",
    metadata,
    _child_of("scans", "scan_id", primary_key=True),
    Column("dimension", Text, primary_key=True),  # hour, minute, container, category, author
    Column("key", Text, primary_key=True),
    Column("title", Text),
    Column("expires_at", Time),  # of an author's name
    *map(_count, TALLIES),
    _partial("totals_expiring", "expires_at", where=sa.text("expires_at IS NOT NULL")),
)

uploads = _table(
    "uploads",
    Column("scan_id", Id, sa.ForeignKey("scans.id", ondelete="CASCADE")),
    _required("name", Text),
    _count("size"),
    _created(),
)

upload_chunks = Table(
    "upload_chunks",
    metadata,
    _child_of("uploads", "upload_id", primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("data", LargeBinary),
)

# Outlives its scan, because the day's quota stays spent.
usage = Table(
    "usage",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("day", Text, primary_key=True),  # the platform's own billing day
    Column("scan_id", Id, primary_key=True, autoincrement=False),  # 0 for use outside any scan
    _count("units"),
    _required("dollars", Double, default=0.0),
)

keys = _table(
    "keys",
    _required("name", Text),
    _required("prefix", Text),  # the key's first characters, to tell it from the others
    _required("digest", Text, unique=True),
    _required("scope", Text),
    Column("seed", Text),  # with the secret key, gives the owner's token again
    Column("rate_limit", Integer),  # requests a minute; NULL for the setting's
    _created(),
    Column("revoked_at", Time),
)

credentials = Table(
    "credentials",
    metadata,
    Column("name", Text, primary_key=True),
    _required("secret", LargeBinary),  # encrypted
    Column("details", Json),
    _required("updated_at", Time, default=now, onupdate=now),
)

rules = _table(
    "rules",
    _required("kind", Text),
    _required("value", Text),
    _required("removed", Boolean, default=False),
    Column("applied_to", sa.BigInteger),  # how far stored comments have been judged again
    _created(),
    sa.UniqueConstraint("kind", "value"),
)

auto_rules = _table(
    "auto_rules",
    Column("scan_id", Id, sa.ForeignKey("scans.id", ondelete="CASCADE")),
    _required("label", Text),
    _required("min_score", Double),
    _required("action", Text),
    _required("enabled", Boolean, default=False),
    Column("previewed_at", Time),
    _created(),
)

corrections = _table(
    "corrections",
    Column("comment_id", Id, unique=True),
    Column("scan_id", Id),
    Column("platform", Text),
    Column("text", Text),
    Column("hate", Integer),  # 0, 1, or NULL for unknown
    Column("abusive", Integer),
    Column("gambling", Integer),
    Column("expires_at", Time),
    _created(),
)

# Both the queue of moderation actions and their audit log, so it outlives comments and scans.
actions = _table(
    "actions",
    Column("comment_id", Id),
    Column("scan_id", Id),
    _required("platform", Text),
    _required("external_id", Text),
    Column("container_id", Text),
    Column("author_id", Text),
    _required("subject", Text),  # what changes: the comment, or for a time-out its author
    _required("action", Text),
    Column("seconds", Integer),  # of a time-out
    Column("previous", Text),  # the comment's `moderation` beforehand
    _required("state", Text),  # pending, sending, done, failed, cancelled
    _required("actor", Text),
    Column("undoes", Id),
    Column("error_code", Text),
    Column("error", Text),
    _created(),
    Column("sent_at", Time),
    Column("finished_at", Time),
    Column("run_at", Time),  # when it is next due; NULL once it is finished
    Column("lease", Text),
    _count("attempts"),
    Column("chat_token", Text),  # of a time-out: the live chat's page token when it was sent
    _partial("actions_due", "run_at", where=sa.text("run_at IS NOT NULL")),
    _partial("actions_open", "subject", where=sa.text("run_at IS NOT NULL"), unique=True),
    Index("actions_of_subject", "subject", "id"),
    Index("actions_in_state", "state", "id"),
    Index("actions_of_scan", "scan_id", "id"),
)
