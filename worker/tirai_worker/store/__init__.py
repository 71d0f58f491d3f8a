"""SQL holds the truth: scans, cursors, comments, decisions and actions."""

from tirai_worker.store.columns import now
from tirai_worker.store.database import Store, StoreError, open_store

__all__ = ["Store", "StoreError", "now", "open_store"]
