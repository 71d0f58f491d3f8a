"""Which flagged comments say the same thing, and what they say under their disguises."""

import re
from functools import lru_cache
from hashlib import blake2b

from tirai.model import Model, load_model

_LEAST_WORDS = 4
_LEAST_LETTERS = 4
_NUMBERED = re.compile(r"\d\d|4[dD]\b")


def group_key(text: str) -> int:
    """A 64-bit number that copies of a text share, however they are dressed up.

    Spam varies its letter styles, emoji, numbers, brand and a random tail. So a text with enough
    ordinary words is known by the set of those alone, and a shorter one by all of its letters.
    """
    model = load_model()
    chunks = model.encoder.folder.chunks(text)
    unnumbered = [chunk for chunk in chunks if not _NUMBERED.search(chunk)]
    for some in (filter(str.islower, unnumbered), unnumbered):  # a brand is often the styled word
        words = {word for chunk in some for word in _ordinary_words(model, chunk[:64])}
        if len(words) >= _LEAST_WORDS:
            essence = " ".join(sorted(words))
            break
    else:
        letters = "".join(chunk for chunk in chunks if not chunk.startswith("@")).lower()
        essence = re.sub(r"(.)\1+", r"\1", re.sub(r"[\W\d_]+", "", letters))
    essence = essence or "".join(sorted(set(text)))
    digest = blake2b(essence.encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def undisguised(text: str) -> str | None:
    """The text in plain lower-case letters, if it has styled or look-alike ones."""
    if text.isascii():
        return None
    folded = " ".join(load_model().encoder.folder.chunks(text))
    return None if folded == folded.lower() else folded.lower()


@lru_cache(maxsize=100_000)
def _ordinary_words(model: Model, chunk: str) -> tuple[str, ...]:
    lexicon = model.encoder.lexicon
    tokens = lexicon.tokens(chunk)
    return tuple(
        w for w in tokens if len(w) >= _LEAST_LETTERS and w.isalpha() and w in lexicon.index
    )
