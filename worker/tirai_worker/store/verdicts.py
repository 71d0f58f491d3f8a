"""A verdict as columns of the comments table, and back."""

from collections.abc import Iterable
from typing import Any

from tirai.verdict import CATEGORIES, LABELS, Verdict

# Stored rows depend on these values: add to the two lists only at their ends.
LABEL_BITS = {name: 1 << place for place, name in enumerate(LABELS)}
CATEGORY_BITS = {name: 1 << place for place, name in enumerate(CATEGORIES)}

_LABEL_WEIGHTS = {"hate": 3.0, "abusive": 2.0, "gambling": 1.0}
_LEVEL_WEIGHTS = {"weak": 0.0, "moderate": 1.0, "strong": 2.0}


def to_bits(names: Iterable[str], bits: dict[str, int]) -> int:
    return sum(bits.get(name, 0) for name in set(names))


def from_bits(value: int, bits: dict[str, int]) -> list[str]:
    return [name for name, bit in bits.items() if value & bit] if value else []


def severity(verdict: Verdict) -> float:
    """Orders the review queue: hate by level, then abuse, gambling and blocked words."""
    if not verdict.flagged:
        return 0.0
    level = _LEVEL_WEIGHTS[verdict.detail["level"]] if verdict.detail else 0.0
    known = (label for label in verdict.labels if label in _LABEL_WEIGHTS)
    return level + max((_LABEL_WEIGHTS[n] + verdict.scores[n] for n in known), default=1.0)


def verdict_of(row: Any) -> Verdict:
    """The verdict that a row of the comments table holds."""
    verdict = Verdict(
        flagged=bool(row.flagged),
        labels=from_bits(row.labels, LABEL_BITS),
        scores={"hate": row.hate, "abusive": row.abusive, "gambling": row.gambling},
    )
    if row.hate_target is not None:
        verdict.detail = {
            "target": row.hate_target,
            "categories": from_bits(row.categories, CATEGORY_BITS),
            "level": row.hate_level,
        }
    return verdict
