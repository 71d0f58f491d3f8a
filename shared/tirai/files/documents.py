"""JSON and JSON Lines, a record at a time."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, TextIO

from tirai.files.columns import rank, simplify
from tirai.files.errors import FileError
from tirai.files.grid import SAMPLE_ROWS, Contents, Row

MAX_VALUE_CHARACTERS = 128 << 20
CHUNK = 1 << 18

# Keys under which programs put their list of records.
_LISTS = {"comments", "komentar", "data", "items", "results", "records", "tweets", "texts"}
_SPACE = re.compile(r"[\s\ufeff]*")
_HALF_A_PAIR = re.compile(
    r"\\ud(?:[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..\\ud)[c-f])", re.IGNORECASE
)
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def read_json(text: TextIO, column: str | None) -> Contents:
    """Lists of records or of strings, bare, one a line, or wrapped in an object."""
    rows = filter(None, map(_as_row, _records(_Scanner(text), column)))
    sample = list(islice(rows, SAMPLE_ROWS))
    if not any(_has_text(row, column) for row in sample) and any(
        _has_text(_flatten(row), column) for row in sample
    ):
        sample, rows = list(map(_flatten, sample)), map(_flatten, rows)  # type: ignore[assignment]
    columns = list(dict.fromkeys(chain.from_iterable(sample))) or [column or "text"]
    return Contents(columns, sample, chain(sample, rows), fixed=False)


def _records(scanner: _Scanner, column: str | None) -> Iterator[Any]:
    while first := scanner.peek():
        if first == "[":
            yield from scanner.array()
        elif first != "{":
            yield scanner.value()
        elif (yield from _object(scanner, column)):
            # JSON Lines: the rest are records too, and need no looking into.
            while scanner.peek():
                yield scanner.value()


def _object(scanner: _Scanner, column: str | None) -> Any:
    """Yield the records in the object ahead. Returns whether it was a record itself."""
    fields: Row = {}
    streamed = False
    for key in scanner.names():
        # A post's replies are part of it; but an API's "message" is its status.
        if (
            scanner.peek() == "["
            and key.lower() in _LISTS
            and not (_has_text(fields, column) and (key == "comments" or "message" not in fields))
        ):
            items = scanner.array()
            first = list(islice(items, 1))
            if first and (isinstance(first[0], dict) or rank(key) is not None or key == "data"):
                streamed = True
                yield from _with_video(chain(first, items), fields)
            else:
                fields[key] = [*first, *items]
        else:
            fields[key] = scanner.value()
    if streamed:
        return False
    if _has_text(fields, column):
        yield fields
        return True
    inner = _unwrap(fields, column)
    yield from [fields] if inner is None else inner
    return inner is None


def _unwrap(fields: Row, column: str | None) -> list[Any] | None:
    """The records that lie deeper in `fields`, or None if it is no wrapper."""
    if _is_video(fields):
        if "entries" in fields:
            videos = filter(None, fields["entries"])
            return [c for video in videos for c in _with_video(video.get("comments") or [], video)]
        if "comments" not in fields:
            raise FileError("yt-dlp saved no comments in it. Run yt-dlp with --write-comments")
        return fields["comments"] or []
    values = list(fields.values())
    if any(rank(key) is not None for key, value in fields.items() if _is_series(value)):
        # pandas writes a column at a time: {"text": {"0": ..., "1": ...}, ...}.
        series = {key: _by_index(value) for key, value in fields.items() if _is_series(value)}
        indexes = dict.fromkeys(chain.from_iterable(series.values()))
        return [{key: cells.get(index) for key, cells in series.items()} for index in indexes]
    if len(values) > 1 and all(isinstance(v, dict) and _has_text(v, column) for v in values):
        return [{"id": key} | value for key, value in fields.items()]
    lists = [
        value
        for key, value in _flatten(fields).items()
        if isinstance(value, list)
        and (
            any(isinstance(item, dict) and _has_text(item, column) for item in value[:10])
            or (not value and key.rpartition(".")[2].lower() in _LISTS)
        )
    ]
    return list(chain.from_iterable(lists)) if lists else None


def _is_series(value: Any) -> bool:
    if isinstance(value, dict):
        return bool(value) and all(key.isdecimal() for key in value)
    return isinstance(value, list) and bool(value) and not isinstance(value[0], dict)


def _by_index(series: Row | list[Any]) -> Row:
    return series if isinstance(series, dict) else {str(n): v for n, v in enumerate(series)}


def _is_video(fields: Row) -> bool:
    """Whether yt-dlp wrote this object."""
    return "id" in fields and not {"extractor", "formats", "webpage_url"}.isdisjoint(fields)


def _with_video(comments: Any, fields: Row) -> Iterator[Any]:
    """yt-dlp names the video once, above its comments."""
    if not _is_video(fields):
        return iter(comments)
    return (_as_row(comment) | {"video_id": fields["id"]} for comment in comments)


def _has_text(fields: Row, column: str | None) -> bool:
    return any(
        simplify(key) == simplify(column) if column else rank(key) is not None
        for key, value in fields.items()
        if isinstance(value, str)
    )


def _as_row(value: Any) -> Row:
    if isinstance(value, dict):
        return value
    if isinstance(value, list):
        return {f"column_{place}": cell for place, cell in enumerate(value, 1)}
    return {} if value is None else {"text": value}


def _flatten(row: Row, prefix: str = "") -> Row:
    flat: Row = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat |= _flatten(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


class _Scanner:
    """Walks the outer array or object, and leaves each value inside to the json module."""

    def __init__(self, text: TextIO) -> None:
        self._text = text
        self._buffer = ""
        self._at = 0
        self._lines_before = 0

    def peek(self) -> str:
        """The next character that is not space; "" at the end."""
        while True:
            self._at = _SPACE.match(self._buffer, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._buffer) or not self._fill():
                return self._buffer[self._at : self._at + 1]

    def value(self) -> Any:
        """The value that `peek` has just stopped at."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._buffer, self._at)
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._buffer) - 32 or error.msg.startswith("Unterminated")
                if not (cut and self._fill()):
                    raise self._error(error.msg.lower().removesuffix(" at")) from None
            except RecursionError, ValueError:
                raise self._error("a value is too deep or too long") from None
            else:
                # A number may go on in the next chunk.
                if end < len(self._buffer) - 2 or not self._fill():
                    break
        if _HALF_A_PAIR.search(self._buffer, self._at, end):
            # A comment cut in the middle of an emoji. No file or database can hold the half.
            halves = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
            value = json.loads(halves.decode("utf-16", "replace"))
        self._at = end
        return value

    def array(self) -> Iterator[Any]:
        for _ in self._members("]"):
            yield self.value()

    def names(self) -> Iterator[str]:
        """Each key of an object. The caller reads its value."""
        for _ in self._members("}"):
            key = self.value()
            if not isinstance(key, str) or self.peek() != ":":
                raise self._error('expecting "name":')
            self._at += 1
            self.peek()
            yield key

    def _members(self, closing: str) -> Iterator[None]:
        self._at += 1
        while self.peek() != closing:
            yield
            if self.peek() == ",":
                self._at += 1
            elif self.peek() != closing:
                raise self._error(f"expecting ',' or '{closing}'")
        self._at += 1

    def _fill(self) -> bool:
        rest = self._buffer[self._at :]
        if len(rest) > MAX_VALUE_CHARACTERS:
            raise self._error(f"one value is over {MAX_VALUE_CHARACTERS >> 20} MB")
        more = self._text.read(max(CHUNK, len(rest)))
        if more:
            self._lines_before += self._buffer.count("\n", 0, self._at)
            self._buffer, self._at = rest + more, 0
        return bool(more)

    def _error(self, problem: str) -> FileError:
        line = self._lines_before + self._buffer.count("\n", 0, self._at) + 1
        return FileError(f"what starts on line {line} is not valid JSON: {problem}")
