"""A stream of bytes whose beginning can be examined before it is read."""

import io
import os
from collections.abc import Iterator
from itertools import chain
from typing import Any, BinaryIO

from tirai.files.errors import FileError

HEAD_BYTES = 16 << 20
MAX_ROW_CHARACTERS = 4_000_000
_BLOCK_CHARACTERS = 1 << 14
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


class Source(io.RawIOBase):
    """Reads `stream` once, so that a pipe serves as well as a file. Leaves it open."""

    def __init__(self, stream: BinaryIO) -> None:
        self.size: int | None = None
        if stream.seekable():
            start = stream.tell()
            self.size = stream.seek(0, os.SEEK_END) - start
            stream.seek(start)
        self.head = stream.read(HEAD_BYTES)
        self.position = 0
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.head[self.position : self.position + len(buffer)]
        if not data and len(self.head) == HEAD_BYTES:
            data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.position += len(data)
        return len(data)

    def progress(self) -> float | None:
        """The share that has been read; None for a pipe."""
        return min(self.position / self.size, 1.0) if self.size else None

    def text(self, encoding: str | None = None) -> io.TextIOWrapper:
        """The stream as text, with its line ends as they are."""
        import chardet

        encoding = (
            encoding
            or chardet.detect(
                self.head,
                max_bytes=HEAD_BYTES,
                include_encodings=ENCODINGS,
                no_match_encoding="utf-8",
                compat_names=False,
            )["encoding"]
        )
        # No encoding means many control characters: a few comments with NULs, or no text at all.
        errors = "replace" if encoding else "strict"
        return io.TextIOWrapper(io.BufferedReader(self), encoding or "utf-8-sig", errors, "")


def read_lines(text: io.TextIOWrapper) -> Iterator[str]:
    """The lines of `text`, none of them held in memory past the limit."""
    return chain.from_iterable(_blocks(text))


def _blocks(text: io.TextIOWrapper) -> Iterator[list[str]]:
    count = 0
    while block := text.read(_BLOCK_CHARACTERS) + text.readline(MAX_ROW_CHARACTERS + 1):
        *lines, last = io.StringIO(block, newline="")
        yield lines
        count += len(lines) + 1
        if len(last) > MAX_ROW_CHARACTERS:
            raise FileError(f"line {count} is longer than {MAX_ROW_CHARACTERS:,} characters")
        yield [last]
