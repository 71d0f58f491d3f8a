"""The owner's blocked words, allowed words and trusted authors."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, get_args

import sqlalchemy as sa

from tirai.errors import TiraiError
from tirai.rules import Rules
from tirai_worker.collectors.targets import TargetError, parse_target
from tirai_worker.review.ids import has_id
from tirai_worker.scans.models import NotFound
from tirai_worker.store import Store
from tirai_worker.store import tables as t

Kind = Literal["blocked_word", "allowed_word", "trusted_author"]
KINDS: tuple[Kind, ...] = get_args(Kind)
MAX_LENGTH = 100
MAX_RULES = 1000

_IN_FORCE = sa.select(t.rules).where(~t.rules.c.removed).order_by(t.rules.c.id)


@dataclass(frozen=True)
class Rule:
    id: int
    kind: Kind
    value: str
    created_at: datetime


def load(store: Store) -> Rules:
    with store.read() as db:
        return in_force(db)


def in_force(db: sa.Connection) -> Rules:
    return combine(db.execute(_IN_FORCE).all())


def combine(rows: Iterable[Any]) -> Rules:
    values: dict[str, list[str]] = {kind: [] for kind in KINDS}
    for row in rows:
        values[row.kind].append(row.value)
    return Rules(*map(tuple, values.values()))


def list_rules(store: Store) -> list[Rule]:
    with store.read() as db:
        return [_rule(row) for row in db.execute(_IN_FORCE)]


def add(store: Store, kind: str, value: str) -> Rule:
    """Adding a rule twice keeps one. Stored comments are judged again in the background."""
    if kind not in KINDS:
        raise TiraiError(f"Unknown kind of rule {kind[:40]!r}: choose {', '.join(KINDS)}.")
    value = " ".join(value.split())
    value = _author(value) if kind == "trusted_author" else value.lower()
    if not 0 < len(value) <= MAX_LENGTH or not value.removeprefix("@"):
        raise TiraiError(f"A rule needs a word, phrase or name of 1 to {MAX_LENGTH} characters.")
    fresh = {"removed": False, "applied_to": 0}
    insert = store.insert(t.rules).values(kind=kind, value=value, **fresh)
    upsert = insert.on_conflict_do_update(index_elements=["kind", "value"], set_=fresh)
    with store.write() as db:
        row = db.execute(upsert.returning(t.rules)).one()
        if len(db.execute(_IN_FORCE).all()) > MAX_RULES:
            raise TiraiError(f"There may be at most {MAX_RULES} rules.")
    return _rule(row)


def remove(store: Store, rule_id: int) -> None:
    """The row stays until the comments that it touched have been judged again."""
    rule = t.rules.update().where(has_id(t.rules.c.id, rule_id), ~t.rules.c.removed)
    with store.write() as db:
        if not db.execute(rule.values(removed=True, applied_to=0)).rowcount:
            raise NotFound(f"There is no rule {rule_id}.")


def _author(value: str) -> str:
    """A link to a channel or a profile stands for its id or handle."""
    try:
        target = parse_target(value)
    except TargetError:
        return value
    return {"channel": target.ref, "mentions": f"@{target.ref}"}.get(target.kind, value)


def _rule(row: Any) -> Rule:
    return Rule(row.id, row.kind, row.value, row.created_at)
