"""The first half of text preparation: from a comment to chunks of plain characters.

Tables and patterns come from the model file, so training, serving and the extension share them.
"""

import re
from collections.abc import Mapping

RIGHT_TO_LEFT_OVERRIDE = "\u202e"
ISLAND = "«"  # precedes a few dressed-up letters among plain words; a typed one is folded away
_STYLED = re.compile("[A-Z]")


class Folder:
    """Undoes disguises that work on characters.

    Plain letters come out in lower case. Styled and look-alike letters come out in upper case,
    which is how `Lexicon` knows that a word was dressed up.
    """

    def __init__(self, fold: Mapping[str, str], patterns: Mapping[str, str]) -> None:
        self._table = {code: chr(code).lower() for code in range(128)}
        self._table.update(zip(map(ord, fold), fold.values(), strict=True))
        self._reversed = re.compile(patterns["reversed"])
        self._spaced = re.compile(patterns["spaced"])
        self._island = re.compile(patterns["island"]) if "island" in patterns else None

    def chunks(self, text: str, marked: bool = False) -> list[str]:
        """Split on white space; `g o b l o k` stays one chunk, as `g.o.b.l.o.k`.

        The network reads them `marked`, with `ISLAND` as a chunk of its own.
        """
        if text.isascii():
            text, styled = text.lower(), False
        else:
            if RIGHT_TO_LEFT_OVERRIDE in text:
                text = self._reversed.sub(_as_displayed, text)
            text = text.translate(self._table)
            styled = bool(_STYLED.search(text))
        if spaced := self._spaced.search(text := " " + text):  # cheaper than a `sub` that fails
            text = self._spaced.sub(_dotted, text)
        if (styled or spaced) and marked and self._island and (before := self._island.match(text)):
            text = f"{before[0]}{ISLAND} {text[before.end() :]}"
        return text.split()


def _as_displayed(match: re.Match[str]) -> str:
    return match[1][::-1]


def _dotted(match: re.Match[str]) -> str:
    return match[0].replace(" ", ".")
