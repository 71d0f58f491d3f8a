"""Comments to rows of a table of word vectors, with a cache of the chunks seen."""

from collections.abc import Sequence
from io import BytesIO
from struct import Struct
from threading import Lock
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tirai.bundle import Bundle
from tirai.subwords import ngram_buckets
from tirai.text import Folder
from tirai.words import Lexicon

CACHED_CHUNKS = 300_000
CACHED_UNSEEN_WORDS = 100_000
LONGEST_CACHED_CHUNK = 64
WORDS_A_STEP = 512  # of like length, so that little is padded

_pack = Struct("=i").pack


class Encoded(NamedTuple):
    """`table[rows]` holds the vector of every token, comment after comment."""

    table: NDArray[np.float32]
    rows: NDArray[np.int32]
    lengths: NDArray[np.intp]

    def padded(self, starts: NDArray[np.intp], steps: int) -> NDArray[np.float32]:
        """`steps` vectors from each start, as the network takes them: [step, start, dimension]."""
        rows = self.rows.take(np.arange(steps)[:, None] + starts, mode="clip")
        return self.table.take(rows, axis=0)


class _Chunks(dict[str, bytes]):
    """Chunk -> the packed rows of its tokens. An unseen token takes the next free row."""

    __slots__ = ("_index", "_tokens", "_unseen_rows", "unseen")

    def __init__(self, lexicon: Lexicon) -> None:
        self._tokens, self._index = lexicon.tokens, lexicon.index
        self._unseen_rows: dict[str, int] = {}
        self.unseen: list[str] = []

    def __missing__(self, chunk: str) -> bytes:
        rows = []
        for token in self._tokens(chunk):
            row = self._index.get(token)
            if row is None:
                free = len(self._index) + len(self.unseen)
                row = self._unseen_rows.setdefault(token, free)
                if row == free:
                    self.unseen.append(token)
            rows.append(_pack(row))
        packed = b"".join(rows)
        if len(chunk) <= LONGEST_CACHED_CHUNK:
            self[chunk] = packed
        return packed


class Encoder:
    """Safe to share between threads: a row of a table that was handed out never changes."""

    def __init__(self, bundle: Bundle) -> None:
        tables = bundle.manifest["text"]
        self.folder = Folder(tables["fold"], tables["patterns"])
        self.lexicon = Lexicon(tables)
        self._bundle = bundle
        self._known = len(tables["vocabulary"])
        self._lock = Lock()
        self._reset()

    def tokens(self, text: str) -> list[str]:
        """What the network reads for `text`."""
        chunks = self.folder.chunks(text, marked=True)
        return [token for chunk in chunks for token in self.lexicon.tokens(chunk)]

    def encode(self, texts: Sequence[str]) -> Encoded:
        with self._lock:
            if len(self._chunks) > CACHED_CHUNKS or self._filled > CACHED_UNSEEN_WORDS:
                self._reset()
            lookup, chunks = self._chunks.__getitem__, self.folder.chunks
            packed, ends = BytesIO(), [0]
            for text in texts:
                packed.writelines(map(lookup, chunks(text, True)))
                ends.append(packed.tell() // 4)
            self._add_unseen_words()
            table = self._table
        return Encoded(table, np.frombuffer(packed.getvalue(), np.int32), np.diff(ends))

    def _reset(self) -> None:
        vectors, scales, known = self._bundle.vectors, self._bundle.scales, self._known
        self._chunks = _Chunks(self.lexicon)
        self._filled = 0
        self._table = np.empty((known + CACHED_UNSEEN_WORDS, vectors.shape[1]), np.float32)
        np.multiply(vectors[:known], scales[:known], out=self._table[:known])

    def _add_unseen_words(self) -> None:
        """An unseen word's vector is the mean of its n-grams' vectors."""
        unseen, bundle = self._chunks.unseen, self._bundle
        if (missing := self._known + len(unseen) - len(self._table)) > 0:
            self._table = np.pad(self._table, ((0, missing), (0, 0)))
        waiting = sorted(range(self._filled, len(unseen)), key=lambda at: len(unseen[at]))
        for start in range(0, len(waiting), WORDS_A_STEP):
            step = waiting[start : start + WORDS_A_STEP]
            buckets, counts = ngram_buckets([unseen[at] for at in step], bundle.manifest["buckets"])
            inside = np.arange(counts[-1]) < counts[:, None]
            rows = np.zeros(inside.shape, np.intp)
            rows[inside] = buckets + self._known
            weights = bundle.scales.take(rows) * inside / counts[:, None].astype(np.float32)
            means = weights[:, None] @ bundle.vectors.take(rows, axis=0).astype(np.float32)
            self._table[self._known :][step] = means[:, 0]
        self._filled = len(unseen)
