"""Our own model-written sentences: files of `[kind]` sections, and the names for their slots."""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tirai.verdict import CATEGORIES
from tirai_training.examples import KINDS, Example

TRAINING = Path(__file__).with_name("written")
DEVELOPMENT = TRAINING / "development"
CONTRASTS = TRAINING / "contrasts"
STATEMENTS = TRAINING / "statements"
HELD_OUT = Path(__file__).with_name("heldout")

GROUP_CATEGORIES = {
    "suku": "race",
    "agama": "religion",
    "gender": "gender",
    "lgbt": "gender",
    "difabel": "physical",
}
QUOTE = "{ujaran}"
_SLOT = re.compile(r"\{([a-z]+)\}")


def sections(path: Path) -> Iterator[tuple[str, str]]:
    """Each sentence of a file, after the name of its section."""
    section = ""
    for line in map(str.strip, path.read_text(encoding="utf-8").split("\n")):
        if heading := re.fullmatch(r"\[([a-z -]+)\]", line):
            section = heading[1]
        elif line and not line.startswith("# "):
            yield section, line


def examples(folder: Path = TRAINING) -> list[Example]:
    """The sentences of a folder, slots unfilled."""
    return [
        Example(text, "written", KINDS[kind])
        for path in sorted(folder.glob("*.txt"))
        for kind, text in sections(path)
    ]


@cache
def names(slot: str) -> list[str]:
    return [name for _, name in sections(TRAINING / "slots" / f"{slot}.txt")]


@cache
def _hateful() -> list[str]:
    kinds = KINDS["hate"], KINDS["threat"]
    return [each.text for each in examples() if each.labels in kinds and QUOTE not in each.text]


def filled(example: Example, rng: random.Random) -> Example:
    """Put a random name in each slot. Hate for a group gets that group's category."""
    categories: set[str] = set()
    chosen: dict[str, str] = {}

    def name(match: re.Match[str]) -> str:
        slot = rng.choice(list(GROUP_CATEGORIES)) if match[1] == "kelompok" else match[1]
        if match[1] not in chosen or (slot in GROUP_CATEGORIES and rng.random() < 0.5):
            chosen[match[1]] = brand(rng) if slot == "brand" else rng.choice(names(slot))
            if slot in GROUP_CATEGORIES:
                categories.add(GROUP_CATEGORIES[slot])
        return chosen[match[1]]

    text, labels = example.text, dict(example.labels)
    if QUOTE in text:
        text = text.replace(QUOTE, rng.choice(_hateful()))
    text = _SLOT.sub(name, text)
    if categories and labels.get("hate") == 1:
        labels |= {each: float(each in categories) for each in CATEGORIES}
        labels = {"individual": 0, "group": 1, "weak": 0, "moderate": 1, "strong": 0} | labels
    return Example(text, example.source, labels, example.weight)


def brand(rng: random.Random, stem: str | None = None) -> str:
    """An invented name in the manner of a gambling site's."""
    if not stem and rng.random() < 0.35:
        syllables = (rng.choice("bdgjklmnprstvwz") + rng.choice("aiueo") for _ in range(3))
        stem = "".join(syllables)[: rng.randint(3, 6)]
    stem = stem or rng.choice(names("brand-stems"))
    if rng.random() < 0.2:
        stem += rng.choice(names("brand-stems"))
    ending = (
        str(rng.randint(10, 999)) if rng.random() < 0.15 else rng.choice(names("brand-endings"))
    )
    return stem + ending
