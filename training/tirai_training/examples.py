"""A labelled text, and the kinds of label that our own data uses."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray

from tirai.verdict import HEADS

_NOTHING = {"hate": 0.0, "abusive": 0.0, "gambling": 0.0}

# A head that is left out is unknown, and masked in the loss. Whether an insult degrades its
# target enough to be hate is left to the corpora, whose annotators judged that.
KINDS: dict[str, dict[str, float]] = {
    "clean": _NOTHING,
    "swearing": _NOTHING | {"abusive": 1, "aimed": 0},
    "insult": {"abusive": 1, "aimed": 1, "gambling": 0},
    "menace": {"hate": 1, "aimed": 1, "gambling": 0, "individual": 1, "group": 0},
    "hate": {"hate": 1, "aimed": 1, "gambling": 0},
    "threat": {"hate": 1, "aimed": 1, "gambling": 0, "weak": 0, "moderate": 0, "strong": 1},
    "slur": _NOTHING | {"hate": 1, "abusive": 1, "aimed": 1},
    "gambling": {"hate": 0, "gambling": 1},
    "unsure": {},
}


@dataclass
class Example:
    """`text` may hold `{slots}` if `source` is "written"."""

    text: str
    source: str
    labels: Mapping[str, float] = field(default_factory=dict)
    weight: float = 1.0


def label_array(examples: Sequence[Example]) -> NDArray[np.float32]:
    """A row an example and a column a head, NaN where the label is unknown."""
    rows = [[example.labels.get(head, np.nan) for head in HEADS] for example in examples]
    return np.array(rows, np.float32).reshape(len(examples), len(HEADS))


def digest(text: str) -> str:
    """Names a text without holding it."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def in_share(text: str, share: float) -> bool:
    """Whether `text` falls in a fixed, arbitrary `share` of all texts, with its near copies."""
    return int(digest(fingerprint(text)), 16) < share * 16**12


def fingerprint(text: str) -> str:
    """Equal for copies that differ in case, punctuation, mentions, links, emoji or a cut ending."""
    bare = re.sub(r"@\w+|https?://\S+|:\w+:", "", anyascii(text).lower())
    return re.sub("[^a-z]", "", bare)[:60] or text
