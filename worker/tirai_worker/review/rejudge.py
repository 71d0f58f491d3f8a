"""After a change of rules, judges again the undecided comments that it touches."""

from itertools import groupby
from operator import attrgetter

import sqlalchemy as sa

from tirai.model import load_model
from tirai_worker.review import rules
from tirai_worker.review.ids import among
from tirai_worker.store import Store
from tirai_worker.store import tables as t
from tirai_worker.store.comments import update_verdicts

STEP = 10_000

_CHANGED = sa.select(t.rules).where(t.rules.c.applied_to.is_not(None))


def is_due(store: Store) -> bool:
    with store.read() as db:
        return db.execute(_CHANGED.limit(1)).first() is not None


def run_due(store: Store) -> None:
    """One step through the comments, for the changed rules that are furthest behind."""
    c = t.comments.c
    with store.read() as db:
        changed = db.execute(_CHANGED).all()
        if not changed:
            return
        start = min(rule.applied_to for rule in changed)
        changed = [rule for rule in changed if rule.applied_to == start]
        current = rules.in_force(db)
        sensitivity = dict(db.execute(sa.select(t.scans.c.id, t.scans.c.sensitivity)).all())
        columns = c.id, c.scan_id, c.text, c.author_name, c.author_id, c.decision, c.error
        rows = db.execute(sa.select(*columns).where(c.id > start).order_by(c.id).limit(STEP)).all()

    model, touching = load_model(store.settings.model), rules.combine(changed)
    touched = [
        row
        for row in rows
        if row.text is not None
        and not (row.decision or row.error)
        and touching.touches(model, row.text, row.author_name, row.author_id)
    ]
    touched.sort(key=attrgetter("scan_id"))
    verdicts, reasons = [], []
    for scan_id, group in groupby(touched, attrgetter("scan_id")):
        _, _, texts, names, ids, *_ = zip(*group, strict=True)
        level = sensitivity.get(scan_id, "balanced")
        judged, why = current.judge(model, texts, level, authors=names, author_ids=ids)
        verdicts += judged
        reasons += why

    mine = among(t.rules.c.id, (rule.id for rule in changed)) & (t.rules.c.applied_to == start)
    with store.write() as db:
        if rules.in_force(db) != current:
            return  # they changed again meanwhile, so this step is still due
        update_verdicts(db, touched, verdicts, reasons)
        reached = rows[-1].id if len(rows) == STEP else None
        db.execute(t.rules.update().where(mine).values(applied_to=reached))
        db.execute(t.rules.delete().where(t.rules.c.removed, t.rules.c.applied_to.is_(None)))
