"""Excel workbooks."""

import datetime
import marshal
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import IO, Any

from python_calamine import CalamineError, CalamineSheet

from tirai.files.errors import FileError
from tirai.files.grid import SAMPLE_ROWS, Cells, Contents, Row, filled, find_layout
from tirai.files.inflation import check_cells
from tirai.files.slices import Damaged, Slicer
from tirai.files.source import Source

_DAMAGE = (Damaged, CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


class _Grid:
    """A sheet's cells, kept in `spool` and read back as one rectangle."""

    def __init__(self, name: str, spool: IO[bytes]) -> None:
        self.name, self._spool = name, spool
        self.height = self.bottom = self.right = 0
        self._slices: list[tuple[int, int, int, int]] = []

    def add(self, piece: CalamineSheet, cells_elsewhere: int) -> None:
        if piece.start is None or piece.end is None:
            return
        gap = max(0, piece.start[0] - self.bottom) if self._slices else 0
        self.height += gap + piece.height
        self.bottom = max(self.height, self.bottom, piece.end[0] + 1)
        self.right = max(self.right, piece.end[1] + 1)
        check_cells(self.bottom, self.right, cells_elsewhere)
        rows = [[c if type(c) is str else _plain(c) for c in cells] for cells in piece.to_python()]
        offset = self._spool.seek(0, 2)
        self._slices.append((gap, piece.start[1], offset, self._spool.write(marshal.dumps(rows))))

    def __iter__(self) -> Iterator[Cells]:
        left = min(first for _, first, _, _ in self._slices)
        for gap, first, offset, size in self._slices:
            yield from ([""] * (self.right - left) for _ in range(gap))
            self._spool.seek(offset)
            rows = marshal.loads(self._spool.read(size))
            before, after = [""] * (first - left), [""] * (self.right - first - len(rows[0]))
            yield from (before + cells + after for cells in rows) if before or after else rows


class _Sheet:
    def __init__(self, grid: _Grid, column: str | None, header: bool | None) -> None:
        self.name, self.height, self.done = grid.name, grid.height, 0
        self._grid = grid
        top = list(islice(grid, SAMPLE_ROWS))
        self.layout = find_layout(top, column, header)
        self.places = self.layout.columns(top, whole=len(top) < SAMPLE_ROWS)
        if self.layout.header is None and len(self.places) == 1:
            self.places = dict.fromkeys(self.places, "text")
        self.columns = list(self.places.values())

    def rows(self) -> Iterator[Row]:
        places = self.places.items()
        for cells in islice(self._grid, self.layout.start, None):
            self.done += 1
            if filled(cells):
                yield {name: cells[place] for place, name in places}


def read_workbook(
    source: Source, column: str | None, header: bool | None, wanted: str | None, stack: ExitStack
) -> Contents:
    """The sheet `wanted`, or else every visible sheet that has a column of comments."""
    spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    try:
        grids = _load(source, wanted, spool)
    except _DAMAGE as error:
        raise FileError(f"the workbook is damaged ({error})") from None
    sheets = [_Sheet(grid, column, header) for grid in grids if grid.height]
    if not sheets:
        return Contents([column or "text"], [], iter(()))
    chosen = [sheet for sheet in sheets if sheet.layout.recognised] or sheets
    first = chosen[0]
    if len(chosen) > 1 and not all(
        sheet.layout.recognised and sheet.columns == first.columns for sheet in chosen
    ):
        names = ", ".join(repr(sheet.name) for sheet in chosen)
        raise FileError(
            f"the sheets {names} could each hold the comments. Choose one with --sheet, "
            "or save it as a file of its own"
        )
    sample = list(islice(first.rows(), SAMPLE_ROWS))
    first.done = 0
    return Contents(
        first.columns,
        sample,
        (row for sheet in chosen for row in sheet.rows()),
        named=first.layout.header is not None,
        progress=lambda: sum(s.done for s in chosen) / sum(s.height for s in chosen),
    )


def _load(source: Source, wanted: str | None, spool: IO[bytes]) -> list[_Grid]:
    with tempfile.TemporaryFile() as copy, tempfile.TemporaryFile() as strings:
        shutil.copyfileobj(source, copy)  # a zip is read from its end, which a pipe cannot do
        book = Slicer(zipfile.ZipFile(copy), strings)
        if wanted is None:
            tabs = [tab for tab in book.tabs if tab.visible]
        elif not (tabs := [tab for tab in book.tabs if tab.name.lower() == wanted.lower()]):
            listed = ", ".join(repr(tab.name) for tab in book.tabs)
            raise FileError(f"there is no sheet {wanted!r}. The sheets are: {listed}")
        grids, cells = [_Grid(tab.name, spool) for tab in tabs], 0
        for tab, grid in zip(tabs, grids, strict=True):
            for piece in book.slices(tab):
                grid.add(piece, cells)
            cells += grid.bottom * grid.right
        return grids


def _plain(cell: Any) -> Any:
    """A cell as JSON can hold it. Excel keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, datetime.timedelta) else cell
