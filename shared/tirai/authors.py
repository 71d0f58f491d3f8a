"""Gambling brands in author names.

A name is too short for the network, and `budi88` has the very shape of a brand. So a name counts
only with a word of the trade in it, or when it is both dressed up and ends like a brand.
"""

import re
from collections.abc import Sequence

from tirai.model import load_model

_TRADE = re.compile(
    r"(?:sl[o0]t|t[o0]g[e3]l|[ck]asino|poker|maxwin)(?:\d\d|4d|gacor|online|maxwin|resmi)"
    r"|(?:situs|agen|bandar|link|daftar|bocoran|rtp|gacor)(?:sl[o0]t|t[o0]g[e3]l|judi|gacor|maxwin)"
    r"|(?:gacor|hoki|cuan|t[o0]t[o0]|jackpot)(?:4d|138|168|303|777)"
    r"|gacor(?:77|88|99)|[a-z]{4}t[o0]g[e3]l$"
)
_DRESSED_BRAND = re.compile(r"[A-Z]{3}(?:4[dD]|138|168|303|77|88|99|TOTO|SLOT)[789]?$")
_OPPONENT = re.compile(r"anti|stop|berantas|korban|mantan|tobat|basmi|lawan")
_SEPARATORS = re.compile(r"[^A-Za-z0-9]")


def promotes_gambling(names: Sequence[str]) -> list[bool]:
    """Whether each author's name advertises a gambling site."""
    chunks = load_model().encoder.folder.chunks
    folded = (name.lower() if name.isascii() else "".join(chunks(name)) for name in names)
    return [_promotes(_SEPARATORS.sub("", name)) for name in folded]


def _promotes(name: str) -> bool:
    plain = name.lower()
    return bool(_TRADE.search(plain) or _DRESSED_BRAND.search(name)) and not _OPPONENT.search(plain)
