"""Friendly real sentences with a group put in, so that naming one is no sign of hate."""

import random
import re
from collections.abc import Iterable, Iterator

from tirai_training import written
from tirai_training.examples import KINDS, Example

_PERSON = re.compile(
    r"(?i)\b(?:saya|aku|gue|kami|kita|mereka|dia|kamu|orang|teman|warga|masyarakat|rakyat|anak)\b"
)
_FRAMES = (
    "{kelompok} _",
    "banyak {kelompok} _",
    "bagi {kelompok} _",
    "teman saya {kelompok} _",
    "_ bersama {kelompok}",
    "_ untuk {kelompok}",
    "_ dari {kelompok}",
)
FEWEST_WORDS, MOST_WORDS = 5, 28


def with_groups(texts: Iterable[str]) -> Iterator[Example]:
    rng = random.Random(0)
    for text in texts:
        sentences = re.split(r"[.!?] ", re.sub("[{}]", "", text))
        fitting = [each for each in sentences if FEWEST_WORDS <= len(each.split()) <= MOST_WORDS]
        for sentence in fitting[:3]:
            framed, replaced = _PERSON.subn("{kelompok}", sentence, count=1)
            framed = framed if replaced else rng.choice(_FRAMES).replace("_", sentence)
            if replaced or rng.random() < 0.4:
                yield written.filled(Example(framed, "mentions", KINDS["clean"]), rng)
