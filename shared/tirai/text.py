"""The first half of text preparation: from a comment to chunks of plain characters.

Tables and patterns come from the model file, so training, serving and the extension share them.
"""

import re
from collections.abc import Mapping

RIGHT_TO_LEFT_OVERRIDE = "\u202e"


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

    def chunks(self, text: str) -> list[str]:
        """Split on white space; `g o b l o k` stays one chunk, as `g.o.b.l.o.k`."""
        if text.isascii():
            text = text.lower()
        else:
            if RIGHT_TO_LEFT_OVERRIDE in text:
                text = self._reversed.sub(_as_displayed, text)
            text = text.translate(self._table)
        return self._spaced.sub(_dotted, " " + text).split()


def _as_displayed(match: re.Match[str]) -> str:
    return match[1][::-1]


def _dotted(match: re.Match[str]) -> str:
    return match[0].replace(" ", ".")
