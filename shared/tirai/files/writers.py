"""Writing rows as JSON Lines, JSON, CSV, TSV or xlsx, in flat memory."""

import csv
import io
import json
import pickle
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import orjson

from tirai.files.errors import FileError
from tirai.files.rows import spread

MEDIA_TYPES = {
    "jsonl": "application/x-ndjson",
    "json": "application/json",
    "csv": "text/csv; charset=utf-8",
    "tsv": "text/tab-separated-values; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}

Rows = Iterable[Mapping[str, Any]]

_FORMULA_START = frozenset("=+-@＝＋－＠\t\r")
_SIGNED_NUMBER = re.compile(r"[-+]\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?")
# Excel set to Indonesian cuts a comma-separated file at semicolons and line breaks instead,
# whatever the quotes say, so a cell can also begin there.
_INNER_FORMULA = re.compile(r"""([;\t\r\n])(?=[ "]{0,9}(?:=|[-+@][^\s(|]{0,60}[(|]))""")


class Writer:
    """Takes rows in any number of calls."""

    def write(self, rows: Rows) -> None:
        remaining = iter(rows)
        while batch := list(islice(remaining, 2000)):
            self._write(batch)

    def _write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Write whatever ends the file. `open_writer` calls this."""


def format_of(path: str | Path) -> str:
    """The format that a file's name asks for."""
    suffix = Path(path).suffix.lower().removeprefix(".").replace("ndjson", "jsonl")
    if suffix not in MEDIA_TYPES:
        endings = ", ".join(f".{name}" for name in MEDIA_TYPES)
        raise FileError(
            f"Cannot tell which format to write from {path}. End its name in {endings}."
        )
    return suffix


@contextmanager
def open_writer(
    target: str | Path | IO[bytes],
    format: str | None = None,
    columns: Sequence[str] | None = None,
    *,
    bom: bool = True,
) -> Iterator[Writer]:
    """Write to a stream, or to a path, which changes only once the whole file is written.

    `columns` are the rows' keys; without them a spreadsheet is written at the end, when all are
    known. Excel needs the `bom` to read CSV as UTF-8.
    """
    with ExitStack() as stack:
        if isinstance(target, str | Path):
            format = format or format_of(target)
            target = stack.enter_context(_replacing(Path(target).expanduser()))
        if format not in MEDIA_TYPES:
            raise FileError(f"There is no format {format!r}. Use {', '.join(MEDIA_TYPES)}.")
        writer: Writer
        if format == "jsonl":
            writer = _JsonLines(target)
        elif format == "json":
            writer = _JsonArray(target)
        elif columns is None:
            spool = _Spool(stack.enter_context(tempfile.TemporaryFile()))
            yield spool
            with open_writer(target, format, list(spool.columns), bom=bom) as writer:
                writer.write(spool.rows())
            return
        elif format == "xlsx":
            from tirai.files.xlsx import XlsxWriter

            writer = XlsxWriter(target, columns, stack)
        else:
            writer = _Delimited(target, columns, "," if format == "csv" else "\t", bom)
        yield writer
        writer.finish()


def as_text(value: Any) -> str:
    """What a cell shows for a date, a list or an object."""
    return value.isoformat() if isinstance(value, date) else _dump(value).decode()


def _dump(value: Any) -> bytes:
    try:
        return orjson.dumps(value, str, orjson.OPT_SERIALIZE_NUMPY)
    except TypeError:  # Integers past 64 bits, or half a surrogate pair.
        return json.dumps(value, default=str).encode()


class _JsonLines(Writer):
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def _write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        lines = list(map(_dump, rows))
        data = b"\n".join([*lines, b""])
        foreign = b"".join([line for line in lines if not line.isascii()])
        for character in "\x85\u2028\u2029":  # some readers end a line at these as well
            if character.encode() in foreign:
                data = data.replace(character.encode(), b"\\u%04x" % ord(character))
        self._stream.write(data)


class _JsonArray(Writer):
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._separator = b"\n"
        stream.write(b"[")

    def _write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self._stream.write(self._separator + b",\n".join(map(_dump, rows)))
        self._separator = b",\n"

    def finish(self) -> None:
        self._stream.write(b"\n]\n")


class _Delimited(Writer):
    def __init__(
        self, stream: IO[bytes], columns: Sequence[str], delimiter: str, bom: bool
    ) -> None:
        self._stream, self._delimiter = stream, delimiter
        header, self._cells = spread(columns)
        if header:
            stream.write("\ufeff".encode() if bom else b"")
            self._write_cells([header])

    def _write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self._write_cells(map(self._cells, rows))

    def _write_cells(self, rows: Iterable[list[Any]]) -> None:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter).writerows(
            [cell if not cell or type(cell) is float else _inert(cell) for cell in cells]
            for cells in rows
        )
        self._stream.write(text.getvalue().encode(errors="replace"))


def _inert(value: Any) -> Any:
    """`value`, with an apostrophe wherever a spreadsheet would begin a formula."""
    if isinstance(value, int | float):
        return value
    text = value if isinstance(value, str) else as_text(value)
    starts = text[0] in _FORMULA_START or text.lstrip()[:1] in _FORMULA_START
    if ";" in text or not text.isprintable():
        text = _INNER_FORMULA.sub(r"\1'", text)
    return "'" + text if starts and not _SIGNED_NUMBER.fullmatch(text) else text


class _Spool(Writer):
    """Holds rows in a private temporary file, and learns their keys."""

    def __init__(self, file: IO[bytes]) -> None:
        self.columns: dict[str, None] = {}
        self._file = file
        self._batches = 0

    def _write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        self.columns |= dict.fromkeys(chain.from_iterable(rows))
        pickle.dump(rows, self._file)
        self._batches += 1

    def rows(self) -> Iterator[Mapping[str, Any]]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield from pickle.load(self._file)


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` if all goes well, and otherwise vanishes."""
    if path.exists() and not path.is_file():  # A device or a pipe; a folder fails here.
        with path.open("wb") as stream:
            yield stream
        return
    final = path.resolve()
    draft = final.with_name(f".{final.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as stream:
            if final.exists():
                shutil.copymode(final, draft)
            yield stream
        draft.replace(final)
    except OSError as error:
        if error.filename not in (None, str(draft)) or not error.strerror:
            raise
        raise FileError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
