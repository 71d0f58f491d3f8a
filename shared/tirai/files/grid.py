"""Rows of cells, from a text file or a worksheet: where the header is, and what lies under it."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tirai.files.columns import is_number, rank, simplify, unique

Cells = list[Any]
Row = dict[str, Any]

SAMPLE_ROWS = 1000
MAX_TITLE_ROWS = 30


@dataclass
class Contents:
    """What a reader found. `sample` repeats the first of `rows`."""

    columns: list[str]
    sample: list[Row]
    rows: Iterator[Row]
    named: bool = True
    fixed: bool = True  # False where later rows may bring more columns.
    progress: Callable[[], float | None] | None = None


@dataclass(frozen=True)
class Layout:
    """The table is `width` cells wide, under row `header` (None: it has no header)."""

    header: int | None
    width: int
    recognised: bool = False  # The header names a text column.

    @property
    def start(self) -> int:
        return 0 if self.header is None else self.header + 1

    def columns(self, top: Sequence[Cells], whole: bool) -> dict[int, str]:
        """Names by position. Unnamed, empty columns are left out if `top` is the `whole` table."""
        names = [] if self.header is None else top[self.header][: self.width]
        names = names + [""] * (self.width - len(names))
        places = [
            place
            for place, name in enumerate(names)
            if not whole or filled([name]) or any(filled(row[place : place + 1]) for row in top)
        ] or [0]
        return dict(zip(places, unique(names[place] for place in places), strict=True))


def filled(cells: Cells) -> int:
    """How many of `cells` hold something."""
    return sum(1 for cell in cells if not isinstance(cell, str) or cell.strip())


def usual_width(rows: Sequence[Cells]) -> tuple[int, float]:
    """The commonest number of cells in a row, and the share of rows that have it."""
    widths = Counter(len(row) for row in rows if filled(row))
    if not widths:
        return 1, 1.0
    width, count = max(widths.items(), key=lambda item: (item[1], item[0]))
    return width, count / widths.total()


def spaced(rows: Sequence[Cells]) -> bool:
    """Whether the delimiter is punctuation: people put a space after it, programs do not."""
    count = sum(any(str(cell).startswith(" ") for cell in row[1:]) for row in rows)
    return 2 * count > sum(len(row) > 1 for row in rows)


def find_layout(top: Sequence[Cells], column: str | None, header: bool | None) -> Layout:
    """Find the header among the first rows. `header` says whether there is one, if known."""
    width, _ = usual_width(top)
    if header is False:
        return Layout(None, width)

    candidates = [
        place
        for place, row in enumerate(top[:MAX_TITLE_ROWS])
        if any(_names_text(cell, column) for cell in row) and _can_head(top, place)
    ]
    if candidates:
        # A title may be the one word "Komentar"; the header under it has more to say.
        most = max(filled(top[place]) for place in candidates)
        place = next(place for place in candidates if 2 * filled(top[place]) > most)
        body = top[place + 1 :]
        below, share = usual_width(body)
        # Rows that are all wider than their header have unnamed columns, unless it is that
        # their comments hold the delimiter.
        wider = share > 0.9 and not _names_text(top[place][-1], column) and not spaced(body)
        return Layout(place, max(len(top[place]), below if wider else 0), recognised=True)

    fullest = max(map(filled, top), default=0)
    for place, row in enumerate(top[:MAX_TITLE_ROWS]):
        if 2 * filled(row) > fullest:
            if header or (filled(row) > 1 and all(map(_is_label, row))):
                return Layout(place, max(width, len(row)))
            break
    return Layout(None, width)


def _can_head(top: Sequence[Cells], place: int) -> bool:
    """Whether a row that has a text column's name in it is a header, and not a comment."""
    row, above = top[place], top[:place]
    titles = [cells for cells in above if filled(cells) and not str(cells[0]).startswith("#")]
    if filled(row) == 1:
        set_apart = len(titles) <= 1 or not filled(above[-1])
        return set_apart and all(filled(cells) == 1 for cells in titles)
    below = [cells for cells in top[place + 1 :] if filled(cells)]
    if (titles or spaced([row])) and 2 * sum(len(cells) > 1 for cells in below) < len(below):
        return False
    if not titles:
        return True
    # In "komen,positif" the second cell is a value, as the other rows that have it show.
    recurs = any(
        cell == other and filled([cell]) and rank(str(cell)) is None
        for cells in below
        if cells != row
        for cell, other in zip(row, cells, strict=False)
    )
    return 2 * sum(map(_is_label, row)) > len(row) and not recurs


def _names_text(cell: Any, column: str | None) -> bool:
    if not isinstance(cell, str):
        return False
    if column and not column.isdecimal() and simplify(cell) == simplify(column) != "":
        return True
    # The dot of a nested name would also let a sentence ending "... . Komen" pass.
    return rank(cell) is not None and not (" " in cell.strip() and "." in cell)


def _is_label(cell: Any) -> bool:
    return not is_number(cell) and len(cell) <= 40 and len(cell.split()) <= 4
