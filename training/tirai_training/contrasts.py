"""Texts that only the student learns from, so that adding to them does not undo the teachers."""

import random
import re
from collections.abc import Iterator
from dataclasses import replace

from tirai_training import written
from tirai_training.examples import KINDS, Example

WRITTEN_WEIGHT, THING_WEIGHT = 6, 0.6
STATEMENT_WEIGHT = 120  # most of their words are slots, so each stands for thousands
THINGS_A_SENTENCE = 3
MOST_WORDS = 16
_GROUP = re.compile(r"\{(?:kelompok|suku|agama|gender|lgbt|difabel)\}")
_PEOPLE = re.compile(
    r"(?i)\{|orang|manusia|agama|suku|kaum|kalian|kafir|bangsa|neraka|mu\b|\b(?:ras|l[uo]|anda|kau)\b"
)


def examples() -> list[Example]:
    weights = {written.CONTRASTS: WRITTEN_WEIGHT, written.STATEMENTS: STATEMENT_WEIGHT}
    ours = [
        replace(each, weight=weight)
        for folder, weight in weights.items()
        for each in written.examples(folder)
    ]
    return [*ours, *about_things()]


def about_things() -> Iterator[Example]:
    """Our hateful sentences with a pest, a crop or a product in the group's place: no hate."""
    rng = random.Random(0)
    for example in written.examples():
        frame, groups = _GROUP.subn("_", example.text)
        is_quiet_hate = example.labels in (KINDS["hate"], KINDS["threat"])
        fits = groups == 1 and len(frame.split()) <= MOST_WORDS and not _PEOPLE.search(frame)
        for _ in range(THINGS_A_SENTENCE if is_quiet_hate and fits else 0):
            labels = {"hate": 0, "gambling": 0}
            yield Example(frame.replace("_", _thing(rng)), "things", labels, THING_WEIGHT)


def _thing(rng: random.Random) -> str:
    pest, thing, kind = (rng.choice(written.names(slot)) for slot in ("hama", "benda", "ragam"))
    return rng.choices((pest, thing, f"{thing} {kind}", f"{thing} yang {kind}"), (7, 4, 8, 1))[0]
