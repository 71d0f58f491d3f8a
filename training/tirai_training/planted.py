"""Real comments with a gambling brand put in, as spam bots make them."""

import random
from collections.abc import Iterator, Sequence

from tirai_training import written
from tirai_training.disguises import DISGUISES
from tirai_training.examples import Example

SHARE = 0.15  # of the comments
FEWEST_WORDS, MOST_WORDS = 3, 20
_TELLING = ("toto", "togel", "slot", "bet", "4d", "bet88", "slot77", "win99", "88jp")


def with_brands(texts: Sequence[str]) -> Iterator[Example]:
    """The brand is styled, unless its ending gives it away: `rudi88` may be anybody."""
    rng = random.Random(0)
    for words in map(str.split, texts):
        if FEWEST_WORDS <= len(words) <= MOST_WORDS and rng.random() < SHARE:
            everyday = rng.choice(rng.choice(texts).lower().split())
            usable = everyday.isascii() and everyday.isalpha() and 3 < len(everyday) < 9
            brand = written.brand(rng, everyday if usable and rng.random() < 0.5 else None)
            if not brand.endswith(_TELLING) or rng.random() < 0.4:
                brand = DISGUISES["bold"](brand)
            words.insert(rng.choice((0, len(words), rng.randrange(len(words)))), brand)
            yield Example(" ".join(words), "planted", {"gambling": 1})
