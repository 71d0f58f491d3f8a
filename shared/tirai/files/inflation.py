"""Limits on a workbook, since a few kilobytes of it can stand for gigabytes.

There are three ways: compression, one far-off cell, and many references to one long string.
"""

import zipfile

from tirai.files.errors import FileError

MAX_UNPACKED_BYTES = 1 << 30
MAX_RATIO = 200
ALWAYS_ALLOWED_BYTES = 16 << 20
MAX_CELLS = 25_000_000
MAX_ROW_BYTES = 32 << 20

_ADVICE = "Save the comments as CSV, which has no such limit"


def check_sizes(archive: zipfile.ZipFile) -> None:
    """zipfile reads no part past the size that it claims."""
    unpacked = sum(part.file_size for part in archive.infolist())
    packed = sum(part.compress_size for part in archive.infolist())
    if unpacked > min(MAX_UNPACKED_BYTES, max(ALWAYS_ALLOWED_BYTES, MAX_RATIO * packed)):
        raise FileError(
            f"the workbook unpacks to {unpacked >> 20:,} MB; the limit is "
            f"{MAX_UNPACKED_BYTES >> 20:,} MB, and {MAX_RATIO} times its own size. {_ADVICE}"
        )


def check_cells(rows: int, columns: int, of_other_sheets: int) -> None:
    if of_other_sheets + rows * columns > MAX_CELLS:
        raise FileError(
            f"a sheet spans {rows:,} rows by {columns:,} columns; the limit for a "
            f"workbook is {MAX_CELLS:,} cells. {_ADVICE}"
        )


def check_strings(count: int) -> None:
    if count > MAX_CELLS:
        raise FileError(f"the workbook has over {MAX_CELLS:,} texts. {_ADVICE}")


def check_text(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise FileError(
            f"the workbook's cells hold over {MAX_UNPACKED_BYTES >> 20:,} MB. {_ADVICE}"
        )


def check_row(size: int) -> None:
    if size > MAX_ROW_BYTES:
        raise FileError(f"a row of the workbook holds over {MAX_ROW_BYTES >> 20:,} MB")
