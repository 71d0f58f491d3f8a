"""One job's reading of a target: pages gather in memory, and are stored with their cursor."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from tirai_worker import budgets
from tirai_worker.collectors.base import Page
from tirai_worker.jobs.context import Context
from tirai_worker.jobs.leases import Lease
from tirai_worker.scans.state import settle
from tirai_worker.store import batches
from tirai_worker.store import tables as t
from tirai_worker.store.comments import lock_scan

_GATHER_SECONDS = 0.5
_MAX_NOTICES = 1000


class Reading:
    def __init__(self, context: Context, lease: Lease) -> None:
        self.context, self.lease = context, lease
        self.target, self.scan = lease.row, lease.scan
        self.attempts = self.target.attempts  # since the last page that was read
        self.cost = 0  # in all, in the platform's units
        self.stopped = False  # by the owner
        self.x_budget_renews_at = budgets.next_reset("x")  # a stream may well run past it
        self._pages: list[Page] = []
        self._unsaved_cost = 0
        self._saved_at = time.monotonic()
        self._notices = {(n["code"], n["subject"]): n for n in self.target.notices or ()}

    def add(self, page: Page) -> None:
        self._pages.append(page)
        self.spend(page.cost)
        self.attempts = 1

    def spend(self, cost: int) -> None:
        self.cost += cost
        self._unsaved_cost += cost

    @property
    def is_full(self) -> bool:
        """Whether the scan has as many comments as were asked for."""
        limit = self.scan.max_comments
        return limit is not None and self.scan.collected + self._gathered() >= limit

    @property
    def should_save(self) -> bool:
        """Small pages make slow batches, but what is live or paid for is stored at once."""
        if self.target.live or self.target.platform != "youtube":  # a file's pages are large
            return True
        next_page = len(self._pages[-1].comments)
        no_room = self._gathered() + next_page > batches.SIZE
        return no_room or time.monotonic() - self._saved_at > _GATHER_SECONDS

    @contextmanager
    def saving(self) -> Iterator[sa.Connection]:
        """Store the pages, their cost and their cursor, in a transaction open to more."""
        pages = self._pages
        comments = [batches.waiting(comment) for page in pages for comment in page.comments]
        titles = {key: title for page in pages for key, title in page.titles.items()}
        removed = [key for page in pages for key in page.removed]
        packed = batches.pack(comments, titles, removed)
        with self.context.store.write() as db:
            scan = self.lease.lock(db)
            self.stopped = scan.stopped
            room = max(0, (scan.max_comments or 10**18) - scan.collected)
            if len(comments) > room:
                packed = batches.pack(comments[:room], titles, removed)
            batches.add(db, self.target, packed)
            self._record_cost(db)
            if pages:
                self.lease.update(db, **self._progress(db, scan))
            yield db
            settle(db, scan.id)
            self.scan = lock_scan(db, scan.id)
        self._pages, self._unsaved_cost, self._saved_at = [], 0, time.monotonic()
        self.context.wake("judge", live=self.target.live)

    def _gathered(self) -> int:
        return sum(len(page.comments) for page in self._pages)

    def _record_cost(self, db: sa.Connection) -> None:
        platform, cost = self.target.platform, self._unsaved_cost
        units, dollars = (0, cost / 1000) if platform == "x" else (cost, 0)
        budgets.record(
            self.context.store, platform, units=units, dollars=dollars, scan_id=self.scan.id, db=db
        )

    def _progress(self, db: sa.Connection, scan: Any) -> dict[str, Any]:
        values: dict[str, Any] = {"cursor": self._pages[-1].cursor, "attempts": 1}
        if not self.stopped:
            values |= {"state": "running", "reason": None, "message": None, "resume_at": None}
        for page in self._pages:
            told = {"title": page.title, "expected": page.expected, "caught_up_at": page.swept_at}
            values |= {name: value for name, value in told.items() if value is not None}
            for notice in page.notices:
                self._notices[notice.code, notice.subject] = {
                    "code": notice.code,
                    "subject": notice.subject,
                    "message": notice.message,
                }
                values["notices"] = list(self._notices.values())[-_MAX_NOTICES:]
        name, _, others = scan.name.rpartition(" +")
        if values.get("title") and self.target.source in (scan.name, name):
            suffix = "" if scan.name == self.target.source else f" +{others}"
            named = t.scans.update().where(t.scans.c.id == scan.id)
            db.execute(named.values(name=values["title"] + suffix))
        return values
