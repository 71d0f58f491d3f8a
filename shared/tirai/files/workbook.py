"""Excel workbooks."""

import datetime
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from tirai.files.errors import FileError
from tirai.files.grid import SAMPLE_ROWS, Cells, Contents, Row, filled, find_layout
from tirai.files.inflation import check_workbook
from tirai.files.source import Source


class _Sheet:
    def __init__(self, sheet: CalamineSheet, column: str | None, header: bool | None) -> None:
        self.name, self.height, self.done = sheet.name, sheet.total_height + 1, 0
        self._sheet = sheet
        top = list(islice(self._cells(), SAMPLE_ROWS))
        self.layout = find_layout(top, column, header)
        self.places = self.layout.columns(top, whole=len(top) < SAMPLE_ROWS)
        if self.layout.header is None and len(self.places) == 1:
            self.places = dict.fromkeys(self.places, "text")
        self.columns = list(self.places.values())

    def rows(self) -> Iterator[Row]:
        places = self.places.items()
        for cells in islice(self._cells(), self.layout.start, None):
            self.done += 1
            if filled(cells):
                yield {name: cells[place] for place, name in places}

    def _cells(self) -> Iterator[Cells]:
        rows = self._sheet.iter_rows()
        for cells in islice(rows, (self._sheet.start or (0, 0))[0], None):
            yield [cell if type(cell) is str else _plain(cell) for cell in cells]


def read_workbook(
    source: Source, column: str | None, header: bool | None, wanted: str | None
) -> Contents:
    """The sheet `wanted`, or else every visible sheet that has a column of comments."""
    sheets = [_Sheet(sheet, column, header) for sheet in _load(source, wanted) if sheet.height]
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


def _load(source: Source, wanted: str | None) -> list[CalamineSheet]:
    with ExitStack() as stack:
        # A zip is read from its end, which a pipe cannot do.
        copy = stack.enter_context(tempfile.TemporaryFile())
        shutil.copyfileobj(source, copy)
        check_workbook(copy)
        copy.seek(0)
        try:
            book = stack.enter_context(CalamineWorkbook.from_filelike(copy))
            if wanted is None:
                shown = SheetVisibleEnum.Visible
                names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == shown]
            elif not (names := [n for n in book.sheet_names if n.lower() == wanted.lower()]):
                listed = ", ".join(map(repr, book.sheet_names))
                raise FileError(f"there is no sheet {wanted!r}. The sheets are: {listed}")
            return [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        except CalamineError as error:
            raise FileError(f"the workbook is damaged ({error})") from None


def _plain(cell: Any) -> Any:
    """A cell as JSON can hold it. Excel keeps every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell) if isinstance(cell, datetime.timedelta) else cell
