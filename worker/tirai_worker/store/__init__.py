"""SQL holds the truth: scans, cursors, comments, decisions and actions."""

from tirai_worker.store.columns import now
from tirai_worker.store.database import Store, StoreError, StoreFull, open_store

__all__ = ["Store", "StoreError", "StoreFull", "now", "open_store"]
