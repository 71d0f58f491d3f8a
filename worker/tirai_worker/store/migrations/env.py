"""Alembic's entry point: migrates the connection that `schema.upgrade` passes in."""

from alembic import context

from tirai_worker.store.tables import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
