"""The first tables."""

import secrets
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "actions",
        sa.Column("id", ID, nullable=False),
        sa.Column("comment_id", ID),
        sa.Column("scan_id", ID),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text(), nullable=False),
        sa.Column("container_id", sa.Text()),
        sa.Column("author_id", sa.Text()),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("seconds", sa.Integer()),
        sa.Column("previous", sa.Text()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("undoes", ID),
        sa.Column("error_code", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("sent_at", sa.Double()),
        sa.Column("finished_at", sa.Double()),
        sa.Column("run_at", sa.Double()),
        sa.Column("lease", sa.Text()),
        sa.Column("attempts", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_actions"),
        sqlite_autoincrement=True,
    )
    op.create_index(
        "actions_due",
        "actions",
        ["run_at"],
        sqlite_where=sa.text("run_at IS NOT NULL"),
        postgresql_where=sa.text("run_at IS NOT NULL"),
    )
    op.create_index("actions_in_state", "actions", ["state", "id"])
    op.create_index("actions_of_scan", "actions", ["scan_id", "id"])
    op.create_index("actions_of_subject", "actions", ["subject", "id"])
    op.create_index(
        "actions_open",
        "actions",
        ["subject"],
        unique=True,
        sqlite_where=sa.text("run_at IS NOT NULL"),
        postgresql_where=sa.text("run_at IS NOT NULL"),
    )
    op.create_table(
        "comments",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("scan_id", ID, nullable=False),
        sa.Column("target_id", ID, nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("external_id", sa.Text()),
        sa.Column("parent_id", sa.Text()),
        sa.Column("container_id", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.Column("author_id", sa.Text()),
        sa.Column("author_name", sa.Text()),
        sa.Column("by_owner", sa.Boolean(), nullable=False),
        sa.Column("url", sa.Text()),
        sa.Column("published_at", sa.Double()),
        sa.Column("fields", sa.Text()),
        sa.Column("collected_at", sa.Double(), nullable=False),
        sa.Column("expires_at", sa.Double()),
        sa.Column("flagged", sa.Boolean(), nullable=False),
        sa.Column("labels", sa.Integer(), nullable=False),
        sa.Column("hate", sa.Double(), nullable=False),
        sa.Column("abusive", sa.Double(), nullable=False),
        sa.Column("gambling", sa.Double(), nullable=False),
        sa.Column("hate_target", sa.Text()),
        sa.Column("categories", sa.Integer(), nullable=False),
        sa.Column("hate_level", sa.Text()),
        sa.Column("reason", sa.Text()),
        sa.Column("severity", sa.Double(), nullable=False),
        sa.Column("group_key", sa.BigInteger()),
        sa.Column("plain", sa.Text()),
        sa.Column("error", sa.Text()),
        sa.Column("decision", sa.Text()),
        sa.Column("decided_at", sa.Double()),
        sa.Column("moderation", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_comments"),
    )
    op.create_index(
        "comments_expiring",
        "comments",
        ["scan_id", "expires_at"],
        sqlite_where=sa.text("expires_at IS NOT NULL"),
        postgresql_where=sa.text("expires_at IS NOT NULL"),
    )
    op.create_index(
        "comments_external",
        "comments",
        ["external_id"],
        sqlite_where=sa.text("external_id IS NOT NULL"),
        postgresql_where=sa.text("external_id IS NOT NULL"),
    )
    op.create_index(
        "comments_grouped",
        "comments",
        ["group_key", "decision", "severity", "id", "scan_id"],
        sqlite_where=sa.text("flagged = 1"),
        postgresql_where=sa.text("flagged = true"),
    )
    op.create_index("comments_of_scan", "comments", ["scan_id", "id"])
    if op.get_bind().dialect.name == "sqlite":
        op.create_index(
            "comments_searched",
            "comments",
            [
                "decision",
                "severity",
                "id",
                "scan_id",
                "labels",
                "categories",
                "group_key",
                "flagged",
                "hate",
                "abusive",
                "gambling",
                "reason",
                "platform",
                "kind",
                "by_owner",
                "container_id",
                "author_id",
                "author_name",
                "plain",
                "text",
            ],
            sqlite_where=sa.text("flagged = 1"),
            postgresql_where=sa.text("flagged = true"),
        )
    op.create_index(
        "comments_worst",
        "comments",
        [
            "decision",
            "severity",
            "id",
            "scan_id",
            "labels",
            "categories",
            "group_key",
            "hate",
            "abusive",
            "gambling",
            "reason",
        ],
        sqlite_where=sa.text("flagged = 1"),
        postgresql_where=sa.text("flagged = true"),
    )
    op.create_table(
        "corrections",
        sa.Column("id", ID, nullable=False),
        sa.Column("comment_id", ID),
        sa.Column("scan_id", ID),
        sa.Column("platform", sa.Text()),
        sa.Column("text", sa.Text()),
        sa.Column("hate", sa.Integer()),
        sa.Column("abusive", sa.Integer()),
        sa.Column("gambling", sa.Integer()),
        sa.Column("expires_at", sa.Double()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_corrections"),
        sa.UniqueConstraint("comment_id", name="uq_corrections_comment_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "credentials",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("secret", sa.LargeBinary(), nullable=False),
        sa.Column("details", sa.Text()),
        sa.Column("updated_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_credentials"),
    )
    op.create_table(
        "installation",
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_installation"),
    )
    op.create_table(
        "keys",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("prefix", sa.Text(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("seed", sa.Text()),
        sa.Column("rate_limit", sa.Integer()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("revoked_at", sa.Double()),
        sa.PrimaryKeyConstraint("id", name="pk_keys"),
        sa.UniqueConstraint("digest", name="uq_keys_digest"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "rules",
        sa.Column("id", ID, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.Column("applied_to", sa.BigInteger()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_rules"),
        sa.UniqueConstraint("kind", "value", name="uq_rules_kind"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scans",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("stopped", sa.Boolean(), nullable=False),
        sa.Column("watch", sa.Boolean(), nullable=False),
        sa.Column("sensitivity", sa.Text(), nullable=False),
        sa.Column("model", sa.Text()),
        sa.Column("max_comments", sa.BigInteger()),
        sa.Column("x_budget", sa.Double(), nullable=False),
        sa.Column("collected", sa.BigInteger(), nullable=False),
        sa.Column("comments", sa.BigInteger(), nullable=False),
        sa.Column("flagged", sa.BigInteger(), nullable=False),
        sa.Column("hate", sa.BigInteger(), nullable=False),
        sa.Column("abusive", sa.BigInteger(), nullable=False),
        sa.Column("gambling", sa.BigInteger(), nullable=False),
        sa.Column("set_aside", sa.BigInteger(), nullable=False),
        sa.Column("expired", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double()),
        sa.PrimaryKeyConstraint("id", name="pk_scans"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "usage",
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("day", sa.Text(), nullable=False),
        sa.Column("scan_id", ID, autoincrement=False, nullable=False),
        sa.Column("units", sa.BigInteger(), nullable=False),
        sa.Column("dollars", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("platform", "day", "scan_id", name="pk_usage"),
    )
    op.create_table(
        "auto_rules",
        sa.Column("id", ID, nullable=False),
        sa.Column("scan_id", ID),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("min_score", sa.Double(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("previewed_at", sa.Double()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scan_id"], ["scans.id"], name="fk_auto_rules_scan_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_auto_rules"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "batches",
        sa.Column("id", ID, nullable=False),
        sa.Column("scan_id", ID, nullable=False),
        sa.Column("target_id", ID, nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("size", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("run_at", sa.Double()),
        sa.Column("lease", sa.Text()),
        sa.Column("leased_until", sa.Double()),
        sa.Column("attempts", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scan_id"], ["scans.id"], name="fk_batches_scan_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_batches"),
        sqlite_autoincrement=True,
    )
    op.create_index("batches_of_scan", "batches", ["scan_id"])
    op.create_table(
        "targets",
        sa.Column("id", ID, nullable=False),
        sa.Column("scan_id", ID, nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("platform", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("ref", sa.Text(), nullable=False),
        sa.Column("options", sa.Text()),
        sa.Column("title", sa.Text()),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("message", sa.Text()),
        sa.Column("resume_at", sa.Double()),
        sa.Column("notices", sa.Text()),
        sa.Column("cursor", sa.Text()),
        sa.Column("collected", sa.BigInteger(), nullable=False),
        sa.Column("expected", sa.BigInteger()),
        sa.Column("caught_up_at", sa.Double()),
        sa.Column("run_at", sa.Double()),
        sa.Column("lease", sa.Text()),
        sa.Column("leased_until", sa.Double()),
        sa.Column("attempts", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scan_id"], ["scans.id"], name="fk_targets_scan_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_targets"),
        sqlite_autoincrement=True,
    )
    op.create_index("targets_due", "targets", ["run_at"])
    op.create_index("targets_of_scan", "targets", ["scan_id", "state"])
    op.create_table(
        "totals",
        sa.Column("scan_id", ID, nullable=False),
        sa.Column("dimension", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("title", sa.Text()),
        sa.Column("expires_at", sa.Double()),
        sa.Column("comments", sa.BigInteger(), nullable=False),
        sa.Column("flagged", sa.BigInteger(), nullable=False),
        sa.Column("hate", sa.BigInteger(), nullable=False),
        sa.Column("abusive", sa.BigInteger(), nullable=False),
        sa.Column("gambling", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scan_id"], ["scans.id"], name="fk_totals_scan_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("scan_id", "dimension", "key", name="pk_totals"),
    )
    op.create_index(
        "totals_expiring",
        "totals",
        ["expires_at"],
        sqlite_where=sa.text("expires_at IS NOT NULL"),
        postgresql_where=sa.text("expires_at IS NOT NULL"),
    )
    op.create_table(
        "uploads",
        sa.Column("id", ID, nullable=False),
        sa.Column("scan_id", ID),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("size", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["scan_id"], ["scans.id"], name="fk_uploads_scan_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_uploads"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "payloads",
        sa.Column("batch_id", ID, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["batch_id"], ["batches.id"], name="fk_payloads_batch_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("batch_id", name="pk_payloads"),
    )
    op.create_table(
        "upload_chunks",
        sa.Column("upload_id", ID, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["upload_id"], ["uploads.id"], name="fk_upload_chunks_upload_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("upload_id", "position", name="pk_upload_chunks"),
    )
    op.bulk_insert(sa.table("installation", sa.column("name")), [{"name": secrets.token_hex(4)}])
    if op.get_bind().dialect.name == "postgresql":
        for table in ("payloads", "upload_chunks"):  # short-lived, so not worth compressing
            op.execute(f"ALTER TABLE {table} ALTER data SET STORAGE EXTERNAL")
        _index_the_queue_on_postgresql()


def _index_the_queue_on_postgresql() -> None:
    """These kinds of index take text of any length, which a B-tree does not."""
    create = "CREATE INDEX queue_{} ON comments USING {} WHERE flagged"
    for column in ("container_id", "author_id", "author_name"):
        op.execute(create.format(column, f"spgist ({column})"))
    # Where the extension cannot be had, search gives the same results more slowly.
    with suppress(sa.exc.DBAPIError), op.get_bind().begin_nested():
        op.execute("CREATE EXTENSION IF NOT EXISTS pg_trgm")
        columns = "text gin_trgm_ops, plain gin_trgm_ops, author_name gin_trgm_ops"
        op.execute(create.format("search", f"gin ({columns})"))
