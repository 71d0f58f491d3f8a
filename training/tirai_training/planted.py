"""Real comments with a gambling brand put in, as spam bots make them."""

import random
import re
from collections.abc import Iterator, Sequence

from tirai_training import written
from tirai_training.disguises import DISGUISES
from tirai_training.examples import Example
from tirai_training.tables import BRAND_NUMBERS

SHARE = 0.15  # of the comments
FEWEST_WORDS, MOST_WORDS = 3, 20
_TELLING = ("toto", "togel", "slot", "bet", "4d", "bet88", "slot77", "win99", "88jp")
_ENDING = re.compile(f"(.+?)({'|'.join((*BRAND_NUMBERS, *_TELLING, 'win', 'hoki'))})")


def with_brands(texts: Sequence[str]) -> Iterator[Example]:
    """The brand is styled, unless its ending gives it away: `rudi88` may be anybody."""
    rng = random.Random(0)
    for words in map(str.split, texts):
        if FEWEST_WORDS <= len(words) <= MOST_WORDS and rng.random() < SHARE:
            everyday = rng.choice(rng.choice(texts).lower().split())
            usable = everyday.isascii() and everyday.isalpha() and 3 < len(everyday) < 9
            brand = written.brand(rng, everyday if usable and rng.random() < 0.5 else None)
            if not brand.endswith(_TELLING) or rng.random() < 0.5:
                brand = dressed(brand, rng)
            words.insert(rng.choice((0, len(words), rng.randrange(len(words)))), brand)
            yield Example(" ".join(words), "planted", {"gambling": 1})


def dressed(brand: str, rng: random.Random) -> str:
    """A brand as spam writes it to get past a word list: styled, and often broken up."""
    way, gap, bold = rng.random(), rng.choice("    .-"), DISGUISES["bold"]
    parts = _ENDING.fullmatch(brand)
    if way < 0.2 and parts:
        ending = gap.join(parts[2]) if parts[2].isdigit() and rng.random() < 0.5 else parts[2]
        return bold(parts[1] + rng.choice("    -_⭐") + ending)
    if 0.2 <= way < 0.35 and len(brand) > 5:
        return bold(gap.join(brand)) if rng.random() < 0.7 else gap.join(brand)
    if 0.35 <= way < 0.5 and len(brand) > 5:
        return bold("".join(each + gap * (rng.random() < 0.55) for each in brand).rstrip(gap))
    return bold(brand)
