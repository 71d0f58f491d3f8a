"""Writing an Excel workbook in which text stays text."""

import math
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from tirai.files.errors import FileError
from tirai.files.rows import spread
from tirai.files.writers import Writer, as_text

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767


class XlsxWriter(Writer):
    """Goes on in a new sheet when one is full."""

    def __init__(self, stream: IO[bytes], columns: Sequence[str], stack: ExitStack) -> None:
        self._header, self._cells = spread(columns)
        if len(self._header) > MAX_COLUMNS:
            raise FileError(f"A sheet holds {MAX_COLUMNS:,} columns. Write CSV or JSON Lines.")
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        self._book = Workbook(stream, {"constant_memory": True, "tmpdir": folder})
        self._bold = self._book.add_format({"bold": True})
        self._add_sheet()

    def _add_sheet(self) -> None:
        self._sheet = self._book.add_worksheet()
        self._sheet.freeze_panes(1, 0)
        self._sheet.set_row(0, None, self._bold)
        self._row = 0
        self._write_cells(self._header)

    def _write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        for row in rows:
            if self._row == MAX_ROWS:
                self._add_sheet()
            cells = self._cells(row)
            if self._row == 1:
                self._widen(list(map(self._cells, rows[:100])))
            self._write_cells(cells)

    def _widen(self, sample: list[list[Any]]) -> None:
        for place, cells in enumerate(zip(self._header, *sample, strict=True)):
            self._sheet.set_column(place, place, min(max(len(str(c)) for c in cells) + 2, 80))

    def _write_cells(self, cells: Sequence[Any]) -> None:
        sheet, row = self._sheet, self._row
        for place, cell in enumerate(cells):
            if cell is None or cell == "":
                continue
            if isinstance(cell, bool):
                sheet.write_boolean(row, place, cell)
            elif isinstance(cell, float) and math.isfinite(cell) or _is_exact(cell):
                sheet.write_number(row, place, cell)
            else:
                self._write_text(place, cell if isinstance(cell, str) else as_text(cell))
        self._row += 1

    def _write_text(self, place: int, text: str) -> None:
        if len(text) > MAX_CELL_CHARACTERS:
            raise FileError(
                f"Row {self._row + 1} has a cell of {len(text):,} characters, and Excel holds "
                f"{MAX_CELL_CHARACTERS:,}. Write CSV or JSON Lines."
            )
        text = text.encode(errors="replace").decode()
        if text.startswith("<r>"):
            # The library would take this for markup of its own, and write it unescaped.
            self._sheet.write_rich_string(self._row, place, text[0], text[1], text[2:])
        else:
            self._sheet.write_string(self._row, place, text)

    def finish(self) -> None:
        if self._header:
            self._sheet.autofilter(0, 0, self._row - 1, len(self._header) - 1)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _is_exact(cell: Any) -> bool:
    """Excel keeps 15 digits, so a longer id has to be text."""
    return isinstance(cell, int) and abs(cell) < 10**15
