"""What Tirai says about one comment."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

Sensitivity = Literal["lenient", "balanced", "strict"]
SENSITIVITIES: tuple[Sensitivity, ...] = get_args(Sensitivity)

LABELS = ("hate", "abusive", "gambling")
TARGETS = ("individual", "group")
CATEGORIES = ("religion", "race", "physical", "gender", "other")
LEVELS = ("weak", "moderate", "strong")

# The network's outputs, in order. `aimed` tells an insult from swearing at nobody.
HEADS = (*LABELS, "aimed", *TARGETS, *CATEGORIES, *LEVELS)


class Detail(TypedDict):
    """Whom a hateful comment attacks, for what, and how hard."""

    target: str
    categories: list[str]
    level: str


class Span(TypedDict):
    """`text[start:end]`, in code points, drove `label`; without it the score falls by `weight`."""

    start: int
    end: int
    label: str
    weight: float


@dataclass(slots=True)
class Verdict:
    """`detail` is None unless `hate` is among the labels."""

    flagged: bool
    labels: list[str]
    scores: dict[str, float]
    detail: Detail | None = None

    def to_dict(self) -> dict[str, Any]:
        """The verdict as the API and the exports show it."""
        return {
            "flagged": self.flagged,
            "labels": self.labels,
            "scores": self.scores,
            "detail": self.detail,
        }


@dataclass(slots=True, kw_only=True)
class ExplainedVerdict(Verdict):
    """A verdict with the spans of the original text that drove its labels."""

    spans: list[Span]

    def to_dict(self) -> dict[str, Any]:
        return Verdict.to_dict(self) | {"spans": self.spans}
