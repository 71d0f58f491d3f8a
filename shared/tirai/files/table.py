"""Any supported file as rows with named columns."""

import io
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath
from typing import BinaryIO

from tirai.files.columns import find_text_column
from tirai.files.delimited import read_delimited
from tirai.files.documents import read_json
from tirai.files.errors import FileError
from tirai.files.grid import Contents, Row
from tirai.files.source import Source, read_lines

Readable = str | Path | bytes | BinaryIO

BATCH_CHARACTERS = 8_000_000

_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".scsv")
# Zeros and byte-order marks are passed over, so that this holds for UTF-16 as well.
_JSON_START = re.compile(rb'[\s\xef\xbb\xbf\xfe\xff]*(\{\s*"|\[\s*(\{\s*"|"[^\n]*"\s*[,\]]))')
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password",
    b"%PDF-": "a PDF",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1": "Parquet",
    b"SQLite format": "a database",
}
_FORMATS = "Tirai reads CSV, TSV, xlsx, JSON, JSON Lines and plain text"


class Table:
    """The rows of a file, to be read once, in order. Empty rows are left out."""

    def __init__(self, name: str, contents: Contents, source: Source, column: str | None) -> None:
        self.name = name
        self.columns = contents.columns
        self.fixed_columns = contents.fixed
        self._contents = contents
        self._progress = contents.progress or source.progress
        self._wanted = column

    @cached_property
    def text_column(self) -> str:
        """The column that holds the comments; FileError if that is not clear."""
        with _naming(self.name):
            contents = self._contents
            return find_text_column(self.columns, contents.sample, self._wanted, contents.named)

    @property
    def progress(self) -> float | None:
        """From 0 to 1; None for a pipe."""
        return self._progress()

    def text(self, row: Row) -> str:
        """The text to judge."""
        value = row.get(self.text_column)
        if isinstance(value, str):
            return value
        return "" if value is None else str(value)

    def __iter__(self) -> Iterator[Row]:
        with _naming(self.name):
            yield from self._contents.rows

    def batches(self, size: int) -> Iterator[list[Row]]:
        """Lists of `size` rows, or of fewer where the comments are very long."""
        return (rows for rows, _ in self.batches_with_texts(size))

    def batches_with_texts(self, size: int) -> Iterator[tuple[list[Row], list[str]]]:
        while True:
            rows, texts, characters = [], [], 0
            with _naming(self.name):
                for row in islice(self._contents.rows, size):
                    rows.append(row)
                    texts.append(text := self.text(row))
                    if (characters := characters + len(text)) > BATCH_CHARACTERS:
                        break
            if not rows:
                return
            yield rows, texts


@contextmanager
def open_table(
    source: Readable,
    name: str | None = None,
    column: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[Table]:
    """Open a path, bytes or a binary stream. `name` is the file's name, for the last two.

    The options override what is otherwise found out: the text `column`, whether there is a
    `header`, a workbook's `sheet`, and a text file's `encoding`.
    """
    with ExitStack() as stack:
        stream: BinaryIO
        if isinstance(source, str | Path):
            name = name or str(source)
            try:
                stream = stack.enter_context(Path(source).expanduser().open("rb"))
            except OSError as error:
                raise FileError(f"Cannot read {name}: {error.strerror}.") from None
        else:
            name = name or "the input"
            stream = io.BytesIO(source) if isinstance(source, bytes) else source
        data = Source(stream)
        with _naming(name):
            contents = _read(data, PurePath(name).suffix.lower(), column, header, sheet, encoding)
        yield Table(name, contents, data, column)


def _read(
    source: Source,
    suffix: str,
    column: str | None,
    header: bool | None,
    sheet: str | None,
    encoding: str | None,
) -> Contents:
    # The content decides before the name does: exporters often misname their files.
    if source.head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        from tirai.files.workbook import read_workbook

        return read_workbook(source, column, header, sheet)
    for start, kind in _OTHER_FORMATS.items():
        if source.head.startswith(start):
            raise FileError(f"it is {kind}. {_FORMATS}")
    try:
        text = source.text(encoding)
    except LookupError:
        raise FileError(f"there is no encoding {encoding!r}") from None
    if suffix in _JSON_SUFFIXES or _JSON_START.match(source.head[:65536].replace(b"\0", b"")):
        return read_json(text, column)
    return read_delimited(read_lines(text), column, header, tabular=suffix in _TABLE_SUFFIXES)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except FileError as error:
        raise FileError(f"Cannot read {name}: {error}.") from None
    except UnicodeError:
        raise FileError(f"Cannot read {name}: it is not text. {_FORMATS}.") from None
