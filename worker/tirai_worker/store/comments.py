"""Writing judged comments, and keeping the totals true as they change."""

from collections import defaultdict, namedtuple
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from tirai.verdict import Verdict
from tirai_worker.store import bulk
from tirai_worker.store import tables as t
from tirai_worker.store.columns import Json, Time
from tirai_worker.store.totals import Totals
from tirai_worker.store.verdicts import CATEGORY_BITS, LABEL_BITS, severity, to_bits

# A row of the table with its values as the database keeps them.
if TYPE_CHECKING:
    Row = Any
else:
    Row = namedtuple("Row", t.comments.c.keys(), defaults=[False])

VERDICT_COLUMNS = Row._fields[Row._fields.index("flagged") : Row._fields.index("error") + 1]
_EDITED_COLUMNS = ("text", "author_name", "expires_at", "decision", "decided_at", *VERDICT_COLUMNS)
_RAW = sa.table(
    t.comments.name,
    *(
        sa.column(c.name, c.type.impl if isinstance(c.type, Time | Json) else c.type)
        for c in t.comments.c
    ),
)


def verdict_values(
    text: str | None, verdict: Verdict, reason: str | None, error: str | None = None
) -> tuple[Any, ...]:
    """The values of `VERDICT_COLUMNS`."""
    scores = verdict.scores["hate"], verdict.scores["abusive"], verdict.scores["gambling"]
    if not verdict.flagged:
        return (False, 0, *scores, None, 0, None, reason, 0.0, None, None, error)
    from tirai_worker.review.groups import group_key, undisguised  # these load the model

    hate: tuple[Any, ...] = (None, 0, None)
    if detail := verdict.detail:
        hate = (detail["target"], to_bits(detail["categories"], CATEGORY_BITS), detail["level"])
    labels = to_bits(verdict.labels, LABEL_BITS)
    found_by = (None, None) if text is None else (group_key(text), undisguised(text))
    return (True, labels, *scores, *hate, reason, severity(verdict), *found_by, error)


def add(db: sa.Connection, rows: Sequence[Row], totals: Totals) -> None:
    bulk.insert(db, t.comments, rows)
    totals.count(rows)


def merge(db: sa.Connection, rows: Sequence[Row], totals: Totals) -> tuple[list[Row], list[Row]]:
    """Keep one row for each id that a platform gave. Returns the new rows and the edited ones."""
    latest = {(row.platform, row.external_id or row.id): row for row in rows}
    edits, refreshed, restored = [], [], 0
    for old in _stored(db, totals.scan_id, [row.external_id for row in rows]):
        new = latest.pop((old.platform, old.external_id), None)
        if new is None:
            continue
        if new.text == old.text:
            refreshed.append(old.id)
            continue
        restored += old.text is None
        keeps_decision = old.text is None and (old.flagged, old.labels) == (new.flagged, new.labels)
        changes = {name: getattr(new, name) for name in _EDITED_COLUMNS}
        if keeps_decision:
            changes |= {"decision": old.decision, "decided_at": old.decided_at}
        edits.append((old, old._replace(**changes)))
    if refreshed:
        db.execute(
            _RAW.update().where(_RAW.c.id.in_(refreshed)).values(expires_at=rows[0].expires_at)
        )
    _count_expired(db, totals.scan_id, -restored)
    _update(db, edits, _EDITED_COLUMNS, totals)
    if db.dialect.name == "postgresql":  # or two scans might each store a comment as the first
        db.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('tirai copies'))")
    for copy in _copies(db, [row.external_id for row in latest.values()], repeats=False):
        if (key := (copy.platform, copy.external_id)) in latest:
            latest[key] = latest[key]._replace(is_repeat=True)
    add(db, list(latest.values()), totals)
    return list(latest.values()), [new for _, new in edits if new.decision is None]


def update_verdicts(
    db: sa.Connection,
    old_rows: Sequence[Any],
    verdicts: Sequence[Verdict],
    reasons: Sequence[str | None],
) -> None:
    """Give stored comments new verdicts. Rows need `id`, `scan_id` and the judged `text`."""
    by_scan: dict[int, dict[int, Any]] = defaultdict(dict)
    for row, verdict, reason in zip(old_rows, verdicts, reasons, strict=True):
        by_scan[row.scan_id][row.id] = (row.text, verdict_values(row.text, verdict, reason))
    for scan_id, judged in sorted(by_scan.items()):
        if lock_scan(db, scan_id) is None:
            continue
        changes = []
        for old in _load(db, _RAW.c.id.in_(judged)):
            text, values = judged[old.id]
            if text == old.text:  # or else it was edited, and judged, meanwhile
                new = old._replace(**dict(zip(VERDICT_COLUMNS, values, strict=True)))
                changes.append((old, new))
        totals = Totals(scan_id)
        _update(db, changes, VERDICT_COLUMNS, totals)
        totals.save(db)


def erase(db: sa.Connection, scan_id: int, ids: Sequence[int]) -> None:
    """Delete the text and the author's name; ids, verdicts and decisions stay."""
    chosen = t.comments.update().where(t.comments.c.id.in_(ids), t.comments.c.text.is_not(None))
    erased = db.execute(chosen.values(text=None, plain=None, author_name=None, expires_at=None))
    _count_expired(db, scan_id, erased.rowcount)
    db.execute(t.corrections.update().where(t.corrections.c.comment_id.in_(ids)).values(text=None))


def erase_removed(db: sa.Connection, scan_id: int, external_ids: Sequence[str]) -> None:
    """Erase the comments that their platform says are deleted."""
    erase(db, scan_id, [row.id for row in _stored(db, scan_id, external_ids)])


def delete(db: sa.Connection, ids: sa.Select[Any]) -> int:
    """Delete comments of a scan that is going. Of each, a repeat takes over, if there is one."""
    deleted = t.comments.delete().where(t.comments.c.id.in_(ids))
    rows = db.execute(
        deleted.returning(*t.comments.c["platform", "external_id", "is_repeat"])
    ).all()
    keys = {(x.platform, x.external_id) for x in rows if x.platform != "file" and not x.is_repeat}
    heirs = defaultdict(list)
    for copy in sorted(_copies(db, [key for _, key in keys], repeats=True)):
        if (key := (copy.platform, copy.external_id)) in keys:
            keys.remove(key)
            heirs[copy.scan_id].append(copy.id)
    for scan_id, chosen in sorted(heirs.items()):
        is_kept = lock_scan(db, scan_id) is not None
        pairs = [(old, old._replace(is_repeat=False)) for old in _load(db, _RAW.c.id.in_(chosen))]
        _update(db, pairs, ["is_repeat"], totals := Totals(scan_id))
        if is_kept:
            totals.save(db)
    return len(rows)


def lock_scan(db: sa.Connection, scan_id: int) -> sa.Row[Any] | None:
    """The scan's row. Whatever changes a scan takes this lock first, so writers never deadlock."""
    scan = sa.select(t.scans).where(t.scans.c.id == scan_id, t.scans.c.state != "deleting")
    return db.execute(scan.with_for_update(key_share=True)).first()


def _stored(db: sa.Connection, scan_id: int, external_ids: Iterable[str | None]) -> list[Row]:
    """The scan's comments with these ids, leaving out the rows of files."""
    # "+ 0" keeps the planner off the scan's index, which would read the whole scan.
    in_scan = (_RAW.c.scan_id + 0 == scan_id) & _RAW.c.fields.is_(None)
    return _load(db, _has_id(db, external_ids) & in_scan)


def _copies(db: sa.Connection, external_ids: Sequence[str | None], *, repeats: bool) -> list[Any]:
    """The platforms' comments with these ids, in any scan that stays."""
    if not any(external_ids):
        return []
    going = sa.select(t.scans.c.id).where(t.scans.c.state == "deleting")
    copies = sa.select(*_RAW.c["id", "scan_id", "platform", "external_id"]).where(
        _has_id(db, external_ids),
        _RAW.c.is_repeat == repeats,
        _RAW.c.platform != "file",
        _RAW.c.scan_id.not_in(going),
    )
    return list(db.execute(copies))


def _has_id(db: sa.Connection, external_ids: Iterable[str | None]) -> sa.ColumnElement[bool]:
    if db.dialect.name == "sqlite":
        return _RAW.c.external_id.in_(list(external_ids))
    # Until its statistics catch up with a growing table, PostgreSQL would read all of it each time.
    db.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
    return _RAW.c.external_id == sa.any_(sa.literal(list(external_ids), sa.ARRAY(sa.Text)))


def _load(db: sa.Connection, where: sa.ColumnElement[bool]) -> list[Row]:
    return list(map(Row._make, db.execute(sa.select(_RAW).where(where).with_for_update())))


def _update(
    db: sa.Connection, pairs: Sequence[tuple[Row, Row]], columns: Sequence[str], totals: Totals
) -> None:
    if not pairs:
        return
    values = [{"row": new.id} | {name: getattr(new, name) for name in columns} for _, new in pairs]
    db.execute(_RAW.update().where(_RAW.c.id == sa.bindparam("row")), values)
    totals.count((old for old, _ in pairs), -1)
    totals.count(new for _, new in pairs)


def _count_expired(db: sa.Connection, scan_id: int, change: int) -> None:
    if change:
        scan = t.scans.update().where(t.scans.c.id == scan_id)
        db.execute(scan.values(expired=t.scans.c.expired + change))
