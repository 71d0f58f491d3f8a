"""Noised copies of the training texts, so that no name, spelling or position carries a label."""

import random
import re
from collections.abc import Callable, Mapping, Sequence

from tirai.verdict import LABELS
from tirai.words import NUMBER, TAG
from tirai_training import written
from tirai_training.disguises import DISGUISES
from tirai_training.examples import Example, label_array
from tirai_training.fitting import Epoch
from tirai_training.planted import dressed
from tirai_training.tables import BRAND_NUMBERS, DRESS_MARKS

# The other disguises leave the tokens as they were.
_LOSSY = [DISGUISES[name] for name in ("digits", "bold", "spaced")]
_LOSSY += [DISGUISES["no vowels"]] * 5 + [DISGUISES["asterisks"]] * 2
_LONGEST_PADDED = 30
_LONGEST_REPEATED, _REPEATED_LENGTH = 12, 48  # saying a thing again changes no label


class Augmenter:
    """`respellings` maps a word to other spellings of it, formal and slang."""

    def __init__(
        self,
        tokens: Callable[[str], list[str]],
        examples: Sequence[Example],
        respellings: Mapping[str, Sequence[str]],
        swap_names: bool = True,
    ) -> None:
        self._tokens, self._respellings = tokens, respellings
        self._harmless = [
            example.text
            for example in examples
            if all(example.labels.get(label, 1) < 0.03 for label in LABELS)
            and example.source not in ("written", "copy")
            and len(example.text) < 150
        ]
        peers = map(str.split, written.names("peers")) if swap_names else ()
        self._peers = {word: words for words in peers for word in words}

    def draw(self, examples: Sequence[Example], rng: random.Random) -> Epoch:
        """A weight under 1 is the chance of being drawn; a weight over 1, a number of copies."""
        drawn = [
            written.filled(example, rng) if example.source == "written" else example
            for example in examples
            for _ in range(int(example.weight + rng.random()))
        ]
        sentences = [self._noised(example, rng) for example in drawn]
        return Epoch(sentences, label_array(drawn))

    def _noised(self, example: Example, rng: random.Random) -> list[str]:
        text, advert = example.text, example.labels.get("gambling", 0) > 0.5
        if example.source == "written" and advert and rng.random() < 0.5:
            text = re.sub(r"\w*[a-z]\d\w*", lambda match: dressed(match[0], rng), text)
        if rng.random() < 0.28 and not advert:
            disguise, share = rng.choice(_LOSSY), rng.choice((0.3, 1, 1))
            text = " ".join(disguise(w) if rng.random() < share else w for w in text.split())
        elif rng.random() < 0.03 and not advert:
            text = _emphasised(text, rng)
        tokens = self._tokens(text)
        if advert and example.source != "planted" and rng.random() < 0.6:
            tokens = self._rebranded(tokens, rng)
        if rng.random() < 0.5:
            tokens = self._swapped(tokens, self._peers, 1, rng)
        if rng.random() < 0.3:
            tokens = self._swapped(tokens, self._respellings, 0.4, rng)
        if tokens and rng.random() < 0.1:
            tokens = _mistyped(tokens, rng)
        if not advert and rng.random() < 0.3:
            tokens = self._swapped(tokens, {NUMBER: BRAND_NUMBERS}, 0.7, rng)
        if rng.random() < 0.05:
            at = rng.randint(0, len(tokens))
            tokens = tokens[:at] + self._among_words(_name(rng)) + tokens[at:]
        if 0 < len(tokens) <= _LONGEST_REPEATED and rng.random() < 0.04:
            return tokens * rng.randint(2, _REPEATED_LENGTH // len(tokens))
        chance = 0.3 if example.source == "written" else 0.1
        while self._harmless and len(tokens) < _LONGEST_PADDED and rng.random() < chance:
            other, chance = self._tokens(rng.choice(self._harmless)), 0.4
            tokens = tokens + other if rng.random() < 0.5 else other + tokens
        return tokens

    def _swapped(
        self,
        tokens: list[str],
        others: Mapping[str, Sequence[str]],
        share: float,
        rng: random.Random,
    ) -> list[str]:
        return [
            rng.choice(others[token]) if token in others and rng.random() < share else token
            for token in tokens
        ]

    def _rebranded(self, tokens: list[str], rng: random.Random) -> list[str]:
        """Put an invented brand in place of the first `word` + `number`."""
        for end, token in enumerate(tokens):
            if end and token.startswith(TAG):
                before = [each for each in tokens[: end - 1] if each not in DRESS_MARKS]
                brand = written.brand(rng)
                if rng.random() < 0.7:
                    brand = dressed(brand, rng)
                return before + self._among_words(brand) + tokens[end + 1 :]
        return tokens

    def _among_words(self, text: str) -> list[str]:
        """The tokens that `text` has inside a plain comment."""
        return self._tokens(f"di {text}")[1:]


def _emphasised(text: str, rng: random.Random) -> str:
    """A few words styled or spaced, as people stress them."""
    words, disguise = text.split(), DISGUISES[rng.choice(("bold", "bold", "spaced"))]
    start = rng.randrange(len(words) or 1)
    stressed = slice(start, start + rng.randint(1, 3))
    words[stressed] = map(disguise, words[stressed])
    return " ".join(words)


def _name(rng: random.Random) -> str:
    """Something that looks like a gambling brand, and is a product or a person."""
    name = rng.choice(written.names(rng.choice(("produk", "produk", "nama", "foreign"))))
    if name.isalpha() and rng.random() < 0.5:
        return f"{name}{rng.randrange(rng.choice((30, 100, 2025)))}"
    return DISGUISES["bold"](name) if rng.random() < 0.2 else name


def _mistyped(tokens: list[str], rng: random.Random) -> list[str]:
    """One long word loses, doubles or swaps a letter."""
    at = rng.randrange(len(tokens))
    word = tokens[at]
    if len(word) < 6 or not word.isalpha():
        return tokens
    cut = rng.randrange(2, len(word) - 1)
    middle = rng.choice((word[cut], word[cut + 1] + word[cut], word[cut] + word[cut : cut + 2]))
    return [*tokens[:at], word[:cut] + middle + word[cut + 2 :], *tokens[at + 1 :]]
