"""Where the live chat stood when a time-out was sent."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("actions", sa.Column("chat_token", sa.Text()))
