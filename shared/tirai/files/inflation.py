"""Refuses a workbook that would take far more memory than its size suggests.

The reader holds a sheet as one full rectangle, with a copy of the text in every cell. So a few
kilobytes can ask for gigabytes in three ways: by compression, by one far-off cell, and by many
references to one long string.
"""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import reduce
from typing import IO

from tirai.files.errors import FileError

MAX_UNPACKED_BYTES = 1 << 30
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 16 << 20
MAX_CELLS = 25_000_000

_CELL = re.compile(
    rb"""c\s[^<>]{0,200}?\b(?<=\s)r\s*=\s*["']([A-Za-z]+)(\d{1,12})["'][^<>/]{0,200}>"""
)
_SHARED = re.compile(rb"""t=["']s["'][^<>]{0,200}>\s*<[\w:]{0,20}v>\s*(\d{1,12})""")
_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_ADVICE = "Save the comments as CSV, which has no such limit"


def check_workbook(file: IO[bytes]) -> None:
    """Raise FileError unless `file` is an xlsx workbook within the limits."""
    try:
        with zipfile.ZipFile(file) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise FileError("it is a zip archive, but no xlsx workbook. Save it as xlsx or CSV")
            _check_sizes(archive)
            _check_cells(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError) as error:
        raise FileError(f"the workbook is damaged ({error})") from None


def _check_sizes(archive: zipfile.ZipFile) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    packed = sum(part.compress_size for part in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * packed)):
        raise FileError(
            f"the workbook unpacks to {unpacked >> 20:,} MB; the limit is "
            f"{MAX_UNPACKED_BYTES >> 20:,} MB, and {MAX_RATIO} times its own size. {_ADVICE}"
        )


def _check_cells(archive: zipfile.ZipFile) -> None:
    # Every part is read to its end, which is where zipfile notices a false size.
    lengths: list[int] = []
    parts = sorted(archive.infolist(), key=lambda part: not _is_strings(part))
    cells = text = 0
    for part in parts:
        if _is_strings(part):
            lengths = [len(string) for string in _STRING_END.split(archive.read(part))]
            continue
        rows = columns = 0
        for chunk in _chunks(archive, part):
            if found := _CELL.findall(chunk):
                letters, numbers = zip(*found, strict=True)
                columns = max(columns, *map(_column_number, set(letters)))
                rows = max(rows, *map(int, set(numbers)))
            if lengths:
                text += sum(
                    lengths[n] for n in map(int, _SHARED.findall(chunk)) if n < len(lengths)
                )
            if cells + rows * columns > MAX_CELLS:
                raise FileError(
                    f"a sheet spans {rows:,} rows by {columns:,} columns; the limit for a "
                    f"workbook is {MAX_CELLS:,} cells. {_ADVICE}"
                )
            if text > MAX_UNPACKED_BYTES:
                raise FileError(
                    f"the workbook's cells hold over {MAX_UNPACKED_BYTES >> 20:,} MB. {_ADVICE}"
                )
        cells += rows * columns


def _is_strings(part: zipfile.ZipInfo) -> bool:
    return part.filename.lower().endswith("sharedstrings.xml")


def _chunks(archive: zipfile.ZipFile, part: zipfile.ZipInfo) -> Iterator[bytes]:
    """The part's bytes, overlapping enough that no tag falls between two chunks."""
    with archive.open(part) as stream:
        tail = b""
        while chunk := stream.read(1 << 20):
            yield tail + chunk
            tail = chunk[-512:]


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters[:8].upper(), 0)
