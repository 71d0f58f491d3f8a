"""fastText's hashed character n-grams, which give unseen words their vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SHORTEST, LONGEST = 3, 5
FNV_BASIS, FNV_PRIME = 2166136261, 16777619


def ngram_buckets(
    words: Sequence[str], buckets: int
) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The buckets of every n-gram of `<word>`, word after word, and how many each word has.

    Words are ASCII and not empty.
    """
    sizes = np.fromiter(map(len, words), np.intp, len(words)) + 2
    data = np.frombuffer(f"<{'><'.join(words)}>{' ' * LONGEST}".encode("ascii"), np.uint8)
    total = int(sizes.sum())
    hashes = np.empty((total, LONGEST), np.uint32)
    running = np.full(total, FNV_BASIS, np.uint32)
    for offset in range(LONGEST):
        running = (running ^ data[offset : offset + total]) * np.uint32(FNV_PRIME)
        hashes[:, offset] = running
    lengths = np.arange(SHORTEST, LONGEST + 1)
    room = np.repeat(sizes.cumsum(), sizes) - np.arange(total)
    inside = hashes[:, SHORTEST - 1 :][room[:, None] >= lengths]
    counts = np.maximum(sizes[:, None] - lengths + 1, 0).sum(axis=1)
    return inside % np.uint32(buckets), counts
