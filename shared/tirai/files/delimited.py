"""CSV, TSV and their kin, and plain text with one comment a line."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from tirai.files.columns import find_text_column, is_number
from tirai.files.errors import FileError
from tirai.files.grid import (
    SAMPLE_ROWS,
    Cells,
    Contents,
    Layout,
    Row,
    filled,
    find_layout,
    spaced,
    usual_width,
)
from tirai.files.source import MAX_ROW_CHARACTERS

DELIMITERS = ",;\t|"
ONE_COLUMN = "\uffff"  # A noncharacter: as a delimiter, it leaves lines whole.
SAMPLE_CHARACTERS = 1 << 20

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS))


@dataclass
class _Reading:
    """The first lines, as one delimiter splits them."""

    delimiter: str
    padded: bool
    top: list[Cells]
    layout: Layout

    def merit(self) -> tuple[bool, bool, int]:
        layout = self.layout
        if layout.header is not None and layout.recognised:
            # `komentar;` heads one column too, but only its own delimiter takes the `;` off.
            return True, filled(self.top[layout.header]) > 1, layout.width
        body = self.top[layout.start :]
        width, share = usual_width(body)
        regular = width > 1 and share >= 0.9
        if self.delimiter == "," and (self.padded or spaced(body)):
            regular = False
        return False, regular or self.delimiter == ONE_COLUMN, width


def read_delimited(
    lines: Iterator[str], column: str | None, header: bool | None, tabular: bool
) -> Contents:
    """A table; or plain text, unless the name (`tabular`) or a header says that it is one."""
    head, size = [], 0
    for line in lines:
        head.append(line)
        size += len(line)
        if size > SAMPLE_CHARACTERS or len(head) > 10 * SAMPLE_ROWS:
            break
    readings = [
        _read_top(head, delimiter, column, header)
        for delimiter in ONE_COLUMN + DELIMITERS
        if delimiter == ONE_COLUMN or any(delimiter in line for line in head[:100])
    ]
    reading = max(readings, key=_Reading.merit)
    top, layout = reading.top, reading.layout
    if not (tabular or column or header or _is_table(reading)):
        return Contents(["text"], [], _plain(chain(head, lines)))

    places = layout.columns(top, whole=len(top) < SAMPLE_ROWS and size <= SAMPLE_CHARACTERS)
    if layout.header is None and len(places) == 1:
        places = dict.fromkeys(places, "text")
    columns = list(places.values())
    sample = [
        {name: cells[place] for place, name in places.items() if place < len(cells)}
        for cells in top[layout.start :]
        if filled(cells)
    ]
    text_place = None
    with suppress(FileError):
        name = find_text_column(columns, sample, column, layout.header is not None)
        text_place = list(places)[columns.index(name)]
    records = _Records(chain(head, lines), reading.delimiter, reading.padded)
    rows = _rows(records, layout, places, text_place)
    return Contents(columns, sample, rows, named=layout.header is not None)


def _read_top(head: list[str], delimiter: str, column: str | None, header: bool | None) -> _Reading:
    for padded in (False, True):
        top = list(islice(_Records(head, delimiter, padded), SAMPLE_ROWS))
        layout = find_layout(top, column, header)
        names = [] if layout.header is None else top[layout.header][1:]
        if not names or not all(name.startswith(" ") for name in names):
            break
    return _Reading(delimiter, padded, top, layout)


def _is_table(reading: _Reading) -> bool:
    header, top = reading.layout.header, reading.top
    if header is None:
        return False
    if not reading.layout.recognised:
        # Unknown names, but over cells that no one would write as a comment.
        numbers = len(top) > 1 and all(any(map(is_number, row)) for row in top[1:] if row)
        return header == 0 and usual_width(top)[1] == 1 and (numbers or reading.delimiter == "\t")
    return filled(top[header]) > 1 or (header == 0 and len(top) > 1)


def _plain(lines: Iterable[str]) -> Iterator[Row]:
    return ({"text": line.rstrip("\r\n")} for line in lines if not line.isspace())


def _rows(
    records: _Records, layout: Layout, places: dict[int, str], text_place: int | None
) -> Iterator[Row]:
    width, names = layout.width, list(places.values())
    for cells in islice(records, layout.start, None):
        if not "".join(cells).strip():
            continue
        if len(cells) != width:
            if cells == ["```"]:  # closes a table that was pasted from a chat
                continue
            cells = _fit(cells, width, text_place, records)
        if len(names) != width:
            cells = [cells[place] for place in places]
        yield dict(zip(names, cells))  # noqa: B905 - equal by now, and the keyword is slow


def _fit(cells: Cells, width: int, text_place: int | None, records: _Records) -> Cells:
    """Pad a short row; mend a long one whose comment holds the delimiter without quotes."""
    if not filled(cells[width:]):
        return (cells + [""] * width)[:width]
    if text_place is not None:
        end = text_place + len(cells) - width + 1
        if end == len(cells) or all(cell.startswith(" ") for cell in cells[text_place + 1 : end]):
            text = records.delimiter.join(cells[text_place:end])
            return [*cells[:text_place], text, *cells[end:]]
    raise FileError(
        f"line {records.line} has {len(cells)} cells, but the table has {width} columns. "
        f"Put double quotes around any cell that contains {records.delimiter!r}"
    )


class _Records:
    """csv.reader, except that a stray quote spoils nothing beyond its own line."""

    def __init__(self, lines: Iterable[str], delimiter: str, padded: bool) -> None:
        self.delimiter = delimiter
        self.line = 0  # Where the latest record ends.
        self._padded = padded
        self._lines = iter(lines)
        self._again: deque[str] = deque()
        self._record: list[str] = []

    def __iter__(self) -> Iterator[Cells]:
        record, width, reread = self._record, 1, 0
        while True:
            try:
                for cells in self._reader(self._feed(), strict=True):
                    self.line += len(record)
                    record.clear()
                    width = len(cells) or width
                    yield cells
                return
            except csv.Error:
                self.line += 1
                reread += len(record)
                if reread > 200_000 + 10 * self.line:
                    raise FileError(f"quotes are left open near line {self.line}") from None
                first = record[0].rstrip("\r\n")
                self._again.extendleft(reversed(record[1:]))
                record.clear()
                yield self._split_literally(first, width)

    def _feed(self) -> Iterator[str]:
        record, again = self._record, self._again
        for line in chain((again.popleft() for _ in range(len(again))), self._lines):
            record.append(line)
            if len(record) > 20_000:
                raise csv.Error
            yield line

    def _reader(self, lines: Iterable[str], strict: bool) -> Iterator[Cells]:
        return csv.reader(
            lines, delimiter=self.delimiter, skipinitialspace=self._padded, strict=strict
        )

    def _split_literally(self, line: str, width: int) -> Cells:
        cells = line.split(self.delimiter)
        if len(cells) != width and line.count('"') % 2 == 0:
            return next(self._reader([line], strict=False))
        return [cell[1:-1] if cell[:1] == cell[1:][-1:] == '"' else cell for cell in cells]
