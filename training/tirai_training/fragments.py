"""Words and short phrases of the tweets, as comments of their own.

A word that is common in hate, such as `otak` or `leher`, would otherwise be flagged alone.
"""

import re
from collections.abc import Iterable

from tirai_training.examples import Example

SOURCES = ("ibrohim2019", "netifier", "identity-tweets", "javanese-sundanese", "written")
MOST_WORDS = 3


def of(examples: Iterable[Example]) -> list[str]:
    found: dict[str, None] = {}
    for example in examples:
        if example.source in SOURCES:
            words = re.findall(r"[a-z]+|[^\0-\u25ff]", re.sub(r"\{\w+\}", "", example.text.lower()))
            for size in range(1, MOST_WORDS + 1):
                runs = zip(*(words[at:] for at in range(size)), strict=False)
                found.update(dict.fromkeys(map(" ".join, runs)))
    return list(found)
