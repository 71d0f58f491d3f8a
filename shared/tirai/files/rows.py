"""An output row: the user's fields beside the verdict, nested for JSON or spread over cells."""

from collections.abc import Callable, Container, Mapping, Sequence
from typing import Any

from tirai.files.grid import Cells, Row
from tirai.verdict import LABELS

VERDICT_FIELDS = ("flagged", "labels", "scores", "detail")
VERDICT_CELLS = (
    "flagged",
    "labels",
    *(f"score_{label}" for label in LABELS),
    "target",
    "categories",
    "level",
)


def with_verdict(
    fields: Mapping[str, Any], verdict: Mapping[str, Any], own: Mapping[str, Any] = {}
) -> Row:
    """`own`, the user's `fields`, then `verdict`. A field that clashes becomes `input_NAME`."""
    row = {**own, **fields, **verdict} if own else {**fields, **verdict}
    if len(row) == len(own) + len(fields) + len(verdict):
        return row
    row = dict(own)
    for name, value in fields.items():
        if name in own and (own[name] == value or own[name] == str(value)):
            continue
        if name in own or name in verdict:
            name = _aside(name, {*fields, *row})
        row[name] = value
    return row | dict(verdict)


def spread(columns: Sequence[str]) -> tuple[list[str], Callable[[Mapping[str, Any]], Cells]]:
    """A spreadsheet's header for rows with these keys, and the function that gives their cells."""
    if not set(VERDICT_FIELDS).issubset(columns):
        return list(columns), lambda row: list(map(row.get, columns))

    plain = [name for name in columns if name not in VERDICT_FIELDS]
    header = [_aside(name, plain) if name in VERDICT_CELLS else name for name in plain]

    def cells(row: Mapping[str, Any]) -> Cells:
        scores, detail = row.get("scores") or {}, row.get("detail") or {}
        return [
            *map(row.get, plain),
            row.get("flagged"),
            " ".join(row.get("labels") or ()),
            *map(scores.get, LABELS),
            detail.get("target"),
            " ".join(detail.get("categories") or ()),
            detail.get("level"),
        ]

    return [*header, *VERDICT_CELLS], cells


def _aside(name: str, taken: Container[str]) -> str:
    name = f"input_{name}"
    return _aside(name, taken) if name in taken else name
