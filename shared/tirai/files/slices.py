"""A workbook's sheets, a few thousand rows at a time.

Calamine holds a sheet as one full rectangle, beside all the workbook's shared strings. So it is
given a series of small workbooks, each with some of the rows and their strings written in place.
"""

import io
import re
import shutil
import zipfile
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from html import escape
from itertools import accumulate, islice
from typing import IO
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook

from tirai.files import inflation
from tirai.files.errors import FileError

BLOCK_BYTES = 1 << 20
SLICE_CELLS = 500_000
SLICE_TEXT_BYTES = 8 << 20

_NS = rb"(?:\w{1,20}:)?"
_ROW_END = re.compile(rb"</%brow\s*>|<%brow\b[^<>]*/>" % (_NS, _NS))
_STRING_END = re.compile(rb"(</%bsi\s*>|<%bsi\b[^<>]*/>)" % (_NS, _NS))
_DATA_START = re.compile(rb"<%bsheetData\s*>" % _NS)
_DATA_END = re.compile(rb"</%bsheetData\s*>" % _NS)
_STRING_START = re.compile(rb"<%bsi\b" % _NS)
_PLACE = re.compile(rb"""<%b(?:c|row)\s(?:[^<>]*?\s)??r\s*=\s*["']([A-Za-z]*)(\d{1,12})""" % _NS)
_UNPLACED = re.compile(rb"<%bc(?![^<>]*\sr\s*=)[\s/>]" % _NS)
_SHARED = re.compile(
    rb"""t\s*=\s*["']s["']([^<>/]{0,200}>)\s*(?:<%bf\b[^<>]*(?:/>|>[^<]*<[^<>]*>)\s*)?"""
    rb"<%bv\b[^<>]*>\s*(\d{1,12})\s*<[^<>]*>" % (_NS, _NS)
)
_NOT_MARKUP = re.compile(rb"<!(?:\[CDATA\[(.*?)(\]\]>|\Z)|--.*?(-->|\Z))", re.DOTALL)

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


class Damaged(Exception):
    """The workbook breaks its format."""


@dataclass(frozen=True)
class Tab:
    name: str
    visible: bool
    part: str


class Slicer:
    """`spool` is an empty file, which takes the shared strings."""

    def __init__(self, archive: zipfile.ZipFile, spool: IO[bytes]) -> None:
        self._archive, self._spool = archive, spool
        self._parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
        if "xl/workbook.xml" not in self._parts:
            raise FileError("it is a zip archive, but no xlsx workbook. Save it as xlsx or CSV")
        inflation.check_sizes(archive)
        book = self._elements("xl/workbook.xml", "sheet", "workbookPr")
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")["Relationship"]
        paths = {link.get("Id"): link.get("Target", "").lower().lstrip("/") for link in links}
        self.tabs = [
            Tab(
                sheet.get("name", ""),
                sheet.get("state", "visible") == "visible",
                "xl/" + paths.get(sheet.get("id"), "").removeprefix("xl/"),
            )
            for sheet in book["sheet"]
        ]
        self._frame = self._make_frame(
            any(options.get("date1904") in ("1", "true") for options in book["workbookPr"])
        )
        self._offsets = array("I", [0])
        self._text = 0
        if "xl/sharedstrings.xml" in self._parts:
            self._spool_strings()

    def slices(self, tab: Tab) -> Iterator[CalamineSheet]:
        """In order. Their cells keep their places in the sheet."""
        with self._open(tab.part) as stream:
            blocks = _blocks(stream, _ROW_END, _DATA_END)
            _, *begun = _DATA_START.split(next(blocks), 1)
            block = begun[0] if begun else None  # a chart has no rows
            while block is not None:
                rows, *ended = _DATA_END.split(block, 1)
                self._text += self._text_size(numbers := _numbers(pieces := _SHARED.split(rows)))
                inflation.check_text(self._text)
                yield from self._read(rows, pieces, numbers)
                block = None if ended else next(blocks, None)
                if block is None and not ended:
                    raise Damaged("a sheet is cut short")
            while stream.read(BLOCK_BYTES):  # zipfile checks a part at its end
                pass

    def _read(
        self, rows: bytes, pieces: list[bytes], numbers: list[int]
    ) -> Iterator[CalamineSheet]:
        text, too_sparse = self._text_size(numbers), _area(rows) > SLICE_CELLS
        if too_sparse or text > SLICE_TEXT_BYTES:
            if ends := [match.end() for match in _ROW_END.finditer(rows)][:-1]:
                middle = ends[len(ends) // 2]
                for half in (rows[:middle], rows[middle:]):
                    pieces = _SHARED.split(half)
                    yield from self._read(half, pieces, _numbers(pieces))
                return
            if too_sparse:
                raise Damaged("a row has cells out of place")
            inflation.check_row(text)
        pieces[1::3] = [b't="inlineStr"' + rest for rest in pieces[1::3]]
        pieces[2::3] = map(self._string, numbers)
        file = io.BytesIO(self._frame)
        with zipfile.ZipFile(file, "a") as small:
            sheet = b"".join([b"<worksheet><sheetData>", *pieces, b"</sheetData></worksheet>"])
            small.writestr("xl/worksheets/sheet.xml", sheet)
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            yield book.get_sheet_by_index(0, load_merged_cells=False)

    def _text_size(self, numbers: list[int]) -> int:
        offsets = self._offsets
        if numbers and max(numbers) >= len(offsets) - 1:
            raise Damaged("a cell's text is missing")
        return sum([offsets[number + 1] - offsets[number] for number in numbers])

    def _string(self, number: int) -> bytes:
        self._spool.seek(start := self._offsets[number])
        return b"<is>%b</is>" % self._spool.read(self._offsets[number + 1] - start)

    def _spool_strings(self) -> None:
        with self._open("xl/sharedstrings.xml") as stream:
            for number, block in enumerate(_blocks(stream, _STRING_END)):
                if number == 0 and (first := _STRING_START.search(block)):
                    block = block[first.start() :]
                *pieces, _ = _STRING_END.split(block)
                inflation.check_text(self._offsets[-1] + len(block))
                ends = accumulate(map(len, pieces), initial=self._offsets[-1])
                self._offsets.extend(islice(ends, 2, None, 2))
                inflation.check_strings(len(self._offsets) - 1)
                self._spool.write(b"".join(pieces))

    def _make_frame(self, dates_from_1904: bool) -> bytes:
        """A workbook that lacks only its one sheet. The styles tell dates from numbers."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as frame:
            frame.writestr("_rels/.rels", _link("officeDocument", "xl/workbook.xml"))
            frame.writestr("xl/_rels/workbook.xml.rels", _link("worksheet", "worksheets/sheet.xml"))
            frame.writestr(
                "xl/workbook.xml",
                f'<workbook xmlns:r="{_RELATIONS}"><workbookPr date1904="{dates_from_1904:d}"/>'
                '<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>',
            )
            if "xl/styles.xml" in self._parts:
                with self._open("xl/styles.xml") as old, frame.open("xl/styles.xml", "w") as new:
                    shutil.copyfileobj(old, new)
        return file.getvalue()

    def _elements(self, part: str, *tags: str) -> dict[str, list[dict[str, str]]]:
        """The attributes of each element with one of these tags. Prefixes are dropped."""
        found: dict[str, list[dict[str, str]]] = {tag: [] for tag in tags}

        def note(tag: str, attributes: dict[str, str]) -> None:
            if (alike := found.get(tag.rpartition(":")[2])) is not None:
                alike.append({name.rpartition(":")[2]: v for name, v in attributes.items()})
                if len(alike) > 100_000:
                    raise Damaged("it lists too many parts")

        parser = expat.ParserCreate()
        parser.StartElementHandler = note
        with self._open(part) as stream:
            try:
                while data := stream.read(BLOCK_BYTES):
                    parser.Parse(data)
            except expat.ExpatError as error:
                raise Damaged(error) from None
        return found

    def _open(self, part: str) -> IO[bytes]:
        if part not in self._parts:
            raise Damaged(f"xl/{part.removeprefix('xl/')} is missing")
        return self._archive.open(self._parts[part])


def _blocks(stream: IO[bytes], *boundaries: re.Pattern[bytes]) -> Iterator[bytes]:
    """The XML, cut after boundaries, with no text in it that could pass for a tag."""
    up_to_last = re.compile(b"(?s).*(?:%b)" % b"|".join(each.pattern for each in boundaries))
    rest = b""
    while data := stream.read(max(BLOCK_BYTES, len(rest))):
        rest = _NOT_MARKUP.sub(_as_text, rest + data)
        unclosed = _NOT_MARKUP.search(rest)
        if block := up_to_last.match(rest, 0, unclosed.start() if unclosed else len(rest)):
            yield block[0]
            rest = rest[block.end() :]
        inflation.check_row(len(rest))
    yield rest


def _as_text(match: re.Match[bytes]) -> bytes:
    if not (match[2] or match[3]):
        return match[0]  # its end is in the next block
    return escape((match[1] or b"").decode("latin-1"), quote=False).encode("latin-1")


def _numbers(pieces: list[bytes]) -> list[int]:
    return list(map(int, pieces[2::3]))


def _area(rows: bytes) -> int:
    """No less than the cells of the rectangle that holds these rows."""
    places = _PLACE.findall(rows)
    numbers = set(map(int, {number for _, number in places}))
    width = max(map(_column_number, {letters for letters, _ in places}), default=0)
    if not _UNPLACED.search(rows):
        return (max(numbers, default=0) - min(numbers, default=0) + 1) * width
    # Such a cell follows the one before it, and so may a row.
    each = _ROW_END.split(rows)
    height = max(numbers, default=0) - min(numbers, default=0) + len(each)
    return height * (width + max(len(_UNPLACED.findall(row)) for row in each))


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters[:8].upper(), 0)


def _link(kind: str, target: str) -> str:
    link = f'<Relationship Id="a" Type="{_RELATIONS}/{kind}" Target="{target}"/>'
    return f"<Relationships>{link}</Relationships>"
