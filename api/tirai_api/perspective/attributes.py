"""Perspective's attributes in terms of the model's outputs. The others are refused."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from tirai.verdict import LABELS

# The languages of Indonesian comment sections; `in` is the old code for Indonesian.
LANGUAGES = ("id", "in", "ms", "jv", "su")
_IDENTITIES = ("religion", "race", "physical", "gender")


@dataclass(frozen=True)
class Attribute:
    """A high suggested score gives the label `sets`; a low one takes away `clears`."""

    score: Callable[[Mapping[str, float]], float]
    sets: str
    clears: tuple[str, ...]


_SERVED = {
    "TOXICITY": Attribute(lambda s: max(s["hate"], s["abusive"]), "abusive", ("hate", "abusive")),
    "SEVERE_TOXICITY": Attribute(lambda s: min(s["hate"], s["strong"]), "hate", ()),
    "IDENTITY_ATTACK": Attribute(
        lambda s: min(s["hate"], max(s[name] for name in _IDENTITIES)), "hate", ("hate",)
    ),
    "INSULT": Attribute(lambda s: min(s["abusive"], s["aimed"]), "abusive", ("abusive",)),
    "PROFANITY": Attribute(lambda s: s["abusive"], "abusive", ("abusive",)),
    "GAMBLING_PROMOTION": Attribute(lambda s: s["gambling"], "gambling", ("gambling",)),
}
NAMES = tuple(_SERVED)


def find(name: str) -> Attribute | None:
    return _SERVED.get(name.removesuffix("_EXPERIMENTAL"))


def supports(name: str, languages: Iterable[str]) -> bool:
    """TOXICITY is served whatever the language: many clients always declare English."""
    codes = {language.partition("-")[0].lower() for language in languages}
    return find(name) is _SERVED["TOXICITY"] or not codes.isdisjoint(LANGUAGES)


def corrected_labels(given: Iterable[str], suggested: Mapping[str, float]) -> list[str]:
    """The model's labels, changed as far as the suggested scores say."""
    labels = set(given)
    attributes = [(attribute, suggested[name]) for name in suggested if (attribute := find(name))]
    for attribute, value in attributes:
        if value < 0.5:
            labels.difference_update(attribute.clears)
    # TOXICITY comes last, because any other attribute says more exactly what is wrong.
    for attribute, value in sorted(attributes, key=lambda pair: len(pair[0].clears)):
        if value >= 0.5 and labels.isdisjoint(attribute.clears):
            labels.add(attribute.sets)
    return [label for label in LABELS if label in labels]
