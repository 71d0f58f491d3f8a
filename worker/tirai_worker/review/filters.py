"""Ways to name some of the stored comments."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from tirai.errors import TiraiError
from tirai.verdict import LABELS
from tirai_worker.review.groups import undisguised
from tirai_worker.review.ids import among, has_id
from tirai_worker.store import tables as t
from tirai_worker.store.columns import Text
from tirai_worker.store.verdicts import CATEGORY_BITS, LABEL_BITS

Status = Literal["open", "confirmed", "dismissed", "flagged", "all"]
FILTER_LABELS = (*LABELS, "blocked_word")
MAX_SEARCH = 200
MAX_SELECTION = 100_000

c = t.comments.c

# What a comment shares with its copies in other scans. A file's ids say nothing outside it.
IDENTITY = sa.func.coalesce(
    sa.case((c.platform != "file", c.platform + "/" + c.external_id)), sa.cast(c.id, sa.Text)
)


@dataclass(frozen=True)
class Filter:
    """Every status but `all` covers only flagged comments. An empty text is no condition."""

    scan_id: int | None = None
    status: Status = "open"
    label: str | None = None
    category: str | None = None
    container_id: str | None = None
    author: str | None = None  # an id, or the name of an author who has none
    search: str | None = None
    min_score: float | None = None
    group: str | None = None

    def __post_init__(self) -> None:
        check_choice("status", self.status, get_args(Status))
        if self.label:
            check_choice("label", self.label, FILTER_LABELS)
        if self.category:
            check_choice("category", self.category, CATEGORY_BITS)
        if len(self.search or "") > MAX_SEARCH:
            raise TiraiError(f"A search may have at most {MAX_SEARCH} characters.")
        if not 0 <= (self.min_score or 0) <= 1:
            raise TiraiError("The least score must be between 0 and 1.")


@dataclass(frozen=True)
class Selection:
    """These `ids`, and within `filter` the members of these `groups`, or else `everything`.

    `unread`: nobody picked these ids one by one.
    """

    ids: Sequence[int] = ()
    groups: Sequence[str] = ()
    filter: Filter | None = None
    everything: bool = False
    unread: bool = False

    @property
    def is_picked(self) -> bool:
        return not (self.everything or self.unread)


def check_choice(what: str, value: str, choices: Iterable[str]) -> None:
    if value not in choices:
        raise TiraiError(f"Unknown {what} {value[:40]!r}: choose {', '.join(choices)}.")


def group_name(key: int) -> str:
    """Hexadecimal, because JavaScript's numbers cannot hold 64 bits."""
    return key.to_bytes(8, signed=True).hex()


def group_number(name: str) -> int:
    try:
        return int.from_bytes(int(name, 16).to_bytes(8), signed=True)
    except ValueError, OverflowError:
        raise TiraiError(f"{name[:40]!r} is not a group.") from None


def decisions_of(status: Status) -> list[sa.ColumnElement[bool]]:
    """The status as runs of the index on flagged comments; each run is ordered worst first."""
    runs = {
        "open": c.decision.is_(None),
        "confirmed": c.decision == "confirmed",
        "dismissed": c.decision == "dismissed",
    }
    return [t.IS_FLAGGED & run for name, run in runs.items() if status in (name, "flagged", "all")]


def conditions(chosen: Filter) -> sa.ColumnElement[bool]:
    """All of the filter but its status."""
    found: list[sa.ColumnElement[bool]] = []
    if chosen.scan_id is not None:
        # "+ 0" keeps the planner off the scan's index, which holds unflagged comments too.
        scan = c.scan_id if chosen.status == "all" and not chosen.group else c.scan_id + 0
        found.append(has_id(scan, chosen.scan_id))
    if chosen.label or chosen.min_score:
        found.append(scored(chosen.label, chosen.min_score))
    if chosen.category:
        found.append(c.categories.bitwise_and(CATEGORY_BITS[chosen.category]) != 0)
    if chosen.container_id:
        found.append(c.container_id == chosen.container_id)
    if chosen.author:
        by_name = c.author_id.is_(None) & (c.author_name == chosen.author)
        found.append((c.author_id == chosen.author) | by_name)
    if chosen.group:
        found += [t.IS_FLAGGED, c.group_key == group_number(chosen.group)]
    for word in (chosen.search or "").split():
        plain = _contains(c.plain, undisguised(word) or word)
        found.append(_contains(c.text, word) | plain | _contains(c.author_name, word))
    return sa.and_(sa.true(), *found)


def matching(chosen: Filter, *, by_group: bool = False) -> sa.ColumnElement[bool]:
    """With `by_group`, for a query that names groups and so must use their index."""
    if chosen.status == "all":
        return conditions(chosen)
    found = t.IS_FLAGGED & conditions(chosen)
    if chosen.status == "flagged":
        return found
    decision = c.decision + "" if by_group or chosen.group else c.decision
    return found & (decision.is_(None) if chosen.status == "open" else decision == chosen.status)


def scored(label: str | None, least: float | None) -> sa.ColumnElement[bool]:
    """Has the label, or any, with at least this score. A blocked word has no score to miss."""
    choices = [c.reason == "blocked_word"] if label in (None, "", "blocked_word") else []
    for name, bit in LABEL_BITS.items():
        if label in (None, "", name):
            given = c.labels.bitwise_and(bit) != 0
            choices.append(given & (c[name] >= least) if least else given)
    return sa.or_(*choices)


def selected(db: sa.Connection, selection: Selection, *columns: Any) -> list[Any]:
    """The id and these columns of each selected comment."""
    chosen = selection.filter or Filter()
    parts = [among(c.id, selection.ids)] if selection.ids else []
    if selection.everything:
        parts.append(matching(chosen))
    elif selection.groups:
        members = among(c.group_key, map(group_number, selection.groups))
        parts.append(t.IS_FLAGGED & members & matching(chosen, by_group=True))
    rows: dict[int, Any] = {}
    for part in parts:
        query = sa.select(c.id, *columns).where(part).limit(MAX_SELECTION + 1)
        rows |= {row.id: row for row in db.execute(query)}
    if len(rows) > MAX_SELECTION:
        raise TiraiError(f"Choose at most {MAX_SELECTION:,} comments at a time.")
    return [rows[key] for key in sorted(rows)]


def _contains(column: sa.Column[str], word: str) -> sa.ColumnElement[bool]:
    pattern = "%" + re.sub("[%_/]", r"/\g<0>", word) + "%"
    return _AnyCaseLike(column, sa.literal(pattern, Text)).as_comparison(1, 2)


class _AnyCaseLike(FunctionElement[bool]):
    """SQLite's LIKE ignores case already; SQLAlchemy's `ilike` would lower every text as well."""

    inherit_cache = True


@compiles(_AnyCaseLike)
def _compile_like(element: _AnyCaseLike, compiler: Any, **options: Any) -> str:
    column, pattern = (compiler.process(part, **options) for part in element.clauses)
    return (
        f"{column} {'LIKE' if compiler.dialect.name == 'sqlite' else 'ILIKE'} {pattern} ESCAPE '/'"
    )
