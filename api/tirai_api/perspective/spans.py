"""Sentences, with their offsets in UTF-16 units as Perspective counts them."""

import re
from typing import NamedTuple

_SENTENCE = re.compile(r"\S.*?(?:(?<=[.!?…])(?=\s)|$)", re.MULTILINE)


class Span(NamedTuple):
    text: str
    begin: int
    end: int


def whole(text: str) -> Span:
    return Span(text, 0, _units(text))


def sentences(text: str) -> list[Span]:
    spans, position, offset = [], 0, 0
    for match in _SENTENCE.finditer(text):
        offset += _units(text[position : match.start()])
        position, sentence = match.start(), match.group().rstrip()
        spans.append(Span(sentence, offset, offset + _units(sentence)))
    return spans or [whole(text)]


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
