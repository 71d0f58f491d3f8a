"""Finds the words that drove a verdict, by deleting them and scoring what is left."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tirai.policy import COLUMN, DECIMALS, to_scores
from tirai.verdict import ExplainedVerdict, Span, Verdict

PASSAGE_WORDS = 40
MOST_PASSAGES = 8  # for one label of one comment
MOST_SPANS = 8  # in one passage

# Reversed text, or letters typed apart, count as one word.
_WORD = re.compile(r"\u202e[^\u202c\n]*\u202c?|\S(?: \S(?!\S))+|\S+")

Logits = Callable[[Iterable[str]], NDArray[np.float32]]


@dataclass
class _Passage:
    """Some of a comment's words, and the logit of one label for those still standing."""

    words: list[re.Match[str]]
    label: str
    spans: list[Span]
    logit: float = 0.0

    def text(self, without: re.Match[str] | None = None) -> str:
        return "\n".join(word[0] for word in self.words if word is not without)


def explained(
    texts: Sequence[str],
    verdicts: Sequence[Verdict],
    logits: Logits,
    thresholds: Mapping[str, float],
) -> list[ExplainedVerdict]:
    """Delete the weightiest word of each passage, again and again, until its label goes."""
    results = [
        ExplainedVerdict(each.flagged, each.labels, each.scores, each.detail, spans=[])
        for each in verdicts
    ]
    groups = [
        _passages(text, label, result.spans)
        for text, result in zip(texts, results, strict=True)
        for label in result.labels
    ]
    rows = iter(logits(passage.text() for group in groups for passage in group))
    passages = []
    for group in groups:
        for passage in group:
            passage.logit = float(next(rows)[COLUMN[passage.label]])
        group.sort(key=lambda passage: -passage.logit)
        passages += group[:1] + _still_flagged(group[1:MOST_PASSAGES], thresholds)
    for _ in range(MOST_SPANS):
        passages = _still_flagged(_delete_weightiest(passages, logits), thresholds)
    for result in results:
        result.spans.sort(key=lambda span: span["start"])
    return results


def _passages(text: str, label: str, spans: list[Span]) -> list[_Passage]:
    words = list(_WORD.finditer(text))
    return [
        _Passage(words[start : start + PASSAGE_WORDS], label, spans)
        for start in range(0, len(words), PASSAGE_WORDS)
    ]


def _delete_weightiest(passages: list[_Passage], logits: Logits) -> list[_Passage]:
    """Returns the passages in which a deletion lowered the score."""
    rows = logits(passage.text(without=word) for passage in passages for word in passage.words)
    lowered, first = [], 0
    for passage in passages:
        own = rows[first : first + len(passage.words), COLUMN[passage.label]]
        first += len(own)
        before, passage.logit = passage.logit, float(own.min())
        if passage.logit < before:
            start, end = passage.words.pop(int(own.argmin())).span()
            weight = round(_score(before) - _score(passage.logit), DECIMALS)
            passage.spans.append(Span(start=start, end=end, label=passage.label, weight=weight))
            lowered.append(passage)
    return lowered


def _still_flagged(passages: list[_Passage], thresholds: Mapping[str, float]) -> list[_Passage]:
    return [
        each for each in passages if each.words and _score(each.logit) >= thresholds[each.label]
    ]


def _score(logit: float) -> float:
    return float(to_scores(np.array(logit, np.float32)))
